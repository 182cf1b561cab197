#include "chemistry/molecule/cip_atoms.hpp"

#include <GraphMol/PeriodicTable.h>

#include <algorithm>
#include <cmath>

#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/matching.hpp"
#include "chemistry/molecule/rings.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

// A bond of a pattern has no order, and Kekulé structures are averaged only over carbon, nitrogen and oxygen.
bool suits_sequence_rules(const RDKit::ROMol& molecule) {
  for (const Bond* bond : molecule.bonds()) {
    if (bond->getBondType() == Bond::UNSPECIFIED || bond->hasQuery()) return false;
  }
  for (const Atom* atom : molecule.atoms()) {
    const int number = atom->getAtomicNum();
    if (number != 0 && (number < 6 || number > 8) && has_aromatic_pi_bond(atom)) return false;
  }
  return true;
}

// Each atom's partner in some Kekulé structure of the aromatic bonds. A wildcard has one only where that is needed.
Matching pair_aromatic_atoms(const RDKit::ROMol& molecule) {
  Matching matching;
  std::vector<bool> needs_partner;
  for (const Atom* atom : molecule.atoms()) {
    matching.add_vertex();
    needs_partner.push_back(atom->getAtomicNum() != 0 && has_aromatic_pi_bond(atom));
  }
  const auto takes_partner = [&](const Atom* atom) {
    return needs_partner[atom->getIdx()] || atom->getAtomicNum() == 0;
  };
  for (const Bond* bond : molecule.bonds()) {
    if (bond->getBondType() == Bond::AROMATIC && takes_partner(bond->getBeginAtom()) &&
        takes_partner(bond->getEndAtom()))
      matching.add_edge(static_cast<int>(bond->getBeginAtomIdx()), static_cast<int>(bond->getEndAtomIdx()));
  }
  for (int atom = 0; atom < matching.size(); ++atom) {
    if (needs_partner[atom] && matching.mate(atom) == kNone) matching.augment(atom);
  }
  return matching;
}

int excess_mass_of(const Atom* atom) {
  constexpr double kUnitsPerDalton = 1e5;
  if (atom->getIsotope() == 0 || atom->getAtomicNum() == 0) return 0;
  const RDKit::PeriodicTable& table = *RDKit::PeriodicTable::getTable();
  const double mass = table.getMassForIsotope(atom->getAtomicNum(), atom->getIsotope());
  return static_cast<int>(std::lround((mass - table.getAtomicWeight(atom->getAtomicNum())) * kUnitsPerDalton));
}

// The unsaturated ring atoms that remain when those at the end of a chain of them are pruned.
std::vector<bool> mancude_atoms(const RDKit::ROMol& molecule) {
  std::vector<bool> is_mancude;
  for (const Atom* atom : molecule.atoms()) {
    const int number = atom->getAtomicNum();
    const int charge = atom->getFormalCharge();
    const bool is_usual = number == 6   ? charge == 0
                          : number == 7 ? charge == 0 || charge == 1
                                        : number == 8 && charge == 1;
    int partners = static_cast<int>(atom->getTotalNumHs());
    for (const Bond* bond : molecule.atomBonds(atom)) partners += static_cast<int>(order_of(bond) > 0);
    is_mancude.push_back(is_usual && is_in_ring(atom) && partners + 1 == lowest_valence(number, charge) &&
                         kekule_valence_of(atom) == partners + 1);
  }
  const auto is_left = [&](const Atom* atom) { return is_mancude[atom->getIdx()]; };
  for (const Atom* end : molecule.atoms()) {
    while (is_left(end) && count_neighbours(end, is_left) < 2) {
      is_mancude[end->getIdx()] = false;
      const Atom* next = end;
      for (const Atom* other : molecule.atomNeighbors(end)) next = is_left(other) ? other : next;
      end = next;
    }
  }
  return is_mancude;
}

void average_partners(const RDKit::ROMol& molecule, std::vector<CipAtom>& atoms) {
  const std::vector<bool> is_mancude = mancude_atoms(molecule);
  for (const Atom* atom : molecule.atoms()) {
    if (!is_mancude[atom->getIdx()]) continue;
    int sum = 0;
    int count = 0;
    for (const Bond* bond : molecule.atomBonds(atom)) {
      if (!is_in_ring(bond) || !is_mancude[bond->getOtherAtomIdx(atom->getIdx())]) continue;
      sum += bond->getOtherAtom(atom)->getAtomicNum();
      ++count;
    }
    if (count > 0 && sum % count != 0) atoms[atom->getIdx()].mean_partner = sum * CipAtom::kScale / count;
  }
}

}  // namespace

std::vector<CipAtom> cip_atoms_of(const RDKit::ROMol& molecule) {
  if (!suits_sequence_rules(molecule)) return {};
  const Matching partners = pair_aromatic_atoms(molecule);
  std::vector<CipAtom> atoms;
  atoms.reserve(molecule.getNumAtoms());
  for (const Atom* atom : molecule.atoms()) {
    const int number = atom->getAtomicNum();
    // The anion of a ring counts as its acid.
    const bool takes_proton = atom->getFormalCharge() == -1 && is_in_ring(atom) && (number == 6 || number == 7);
    atoms.push_back(
        {number, excess_mass_of(atom), static_cast<int>(atom->getTotalNumHs()) + static_cast<int>(takes_proton)});
    atoms.back().bonds.reserve(atom->getDegree());
    for (const Bond* bond : molecule.atomBonds(atom)) {
      const int other = static_cast<int>(bond->getOtherAtomIdx(atom->getIdx()));
      const bool is_paired = partners.mate(static_cast<int>(atom->getIdx())) == other;
      atoms.back().bonds.push_back({other, order_of(bond) + static_cast<int>(is_paired)});
    }
  }
  average_partners(molecule, atoms);
  return atoms;
}

}  // namespace ged
