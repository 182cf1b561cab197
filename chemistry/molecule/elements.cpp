#include "chemistry/molecule/elements.hpp"

#include <algorithm>
#include <array>

namespace ged {
namespace {

constexpr std::array kNonMetals{1,  2,  5,  6,  7,  8,  9,  10, 14, 15, 16, 17,
                                18, 32, 33, 34, 35, 36, 52, 53, 54, 85, 86};
constexpr std::array kNobleGases{2, 10, 18, 36, 54, 86};

// Helium's shell counts as an octet.
int outer_electrons(int atomic_number, int charge) {
  return 8 - (*std::ranges::lower_bound(kNobleGases, atomic_number) - atomic_number) - charge;
}

}  // namespace

bool is_metal(int atomic_number) {
  return atomic_number > 0 && !std::ranges::binary_search(kNonMetals, atomic_number);
}

int lowest_valence(int atomic_number, int charge) {
  if (atomic_number == 1) return static_cast<int>(charge == 0);
  const int electrons = outer_electrons(atomic_number, charge);
  return std::max(0, std::min(electrons, 8 - electrons));
}

std::optional<int> implied_hydrogens(int atomic_number, int charge, int valence, bool is_aromatic) {
  if (atomic_number == 0 || is_metal(atomic_number)) return 0;
  const int lowest = lowest_valence(atomic_number, charge);
  if (valence < lowest) return lowest - valence - static_cast<int>(is_aromatic);
  // From the third period on, each lone pair can make two more bonds.
  const int highest = atomic_number > 10 ? std::max(lowest, outer_electrons(atomic_number, charge)) : lowest;
  return valence <= highest ? std::optional((valence - lowest) % 2) : std::nullopt;
}

bool is_attached_hydrogen(const RDKit::Atom* atom) {
  if (atom->getAtomicNum() != 1 || atom->getDegree() != 1 || atom->getFormalCharge() != 0) return false;
  const RDKit::Bond* bond = *atom->getOwningMol().atomBonds(atom).begin();
  return bond->getOtherAtom(atom)->getAtomicNum() != 1;
}

bool is_base_anion(const RDKit::Atom* atom) {
  if (atom->getFormalCharge() >= 0 || atom->getAtomicNum() <= 1 || is_metal(atom)) return false;
  return static_cast<int>(atom->getTotalValence()) - atom->getFormalCharge() ==
         lowest_valence(atom->getAtomicNum(), 0);
}

bool has_mobile_imine(const RDKit::Atom* atom) {
  bool has_imine = false;
  bool has_amine = false;
  for (const RDKit::Bond* bond : atom->getOwningMol().atomBonds(atom)) {
    const RDKit::Atom* other = bond->getOtherAtom(atom);
    if (other->getAtomicNum() != 7) continue;
    has_imine |= bond->getBondType() == RDKit::Bond::DOUBLE;
    has_amine |= bond->getBondType() == RDKit::Bond::SINGLE && other->getTotalNumHs(true) > 0;
  }
  return has_imine && has_amine;
}

}  // namespace ged
