#include "chemistry/molecule/aromaticity.hpp"

#include <GraphMol/PeriodicTable.h>

#include <algorithm>
#include <map>
#include <set>

#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/rdkit_versions.hpp"
#include "chemistry/molecule/rings.hpp"
#include "core/graph/graph.hpp"

namespace ged {
namespace {

using RDKit::Atom;
using RDKit::Bond;

constexpr size_t kMostFusedRings = 6;
// A cage can have millions. Larger unions are tried only while there are no more than these.
constexpr size_t kMostUnions = 500;
constexpr size_t kLargestFusedRing = 24;
constexpr int kOneOrTwo = 3;  // the electrons of a wildcard

// What it gives to an aromatic ring, or kNone if it can be in none.
int ring_electrons(const Atom* atom) {
  constexpr std::array kElements{0, 5, 6, 7, 8, 14, 15, 16, 34, 52};
  const int number = atom->getAtomicNum();
  if (!std::ranges::binary_search(kElements, number)) return kNone;
  const Bond* multiple = nullptr;
  int partners = static_cast<int>(atom->getTotalNumHs());
  int valence = partners;
  for (const Bond* bond : atom->getOwningMol().atomBonds(atom)) {
    const int order = order_of(bond);
    if (order > 1 && std::exchange(multiple, bond) != nullptr) return kNone;
    partners += static_cast<int>(order > 0);
    valence += order;
  }
  if (number == 0) return multiple != nullptr && is_in_ring(multiple) ? 1 : kOneOrTwo;
  const int charge = atom->getFormalCharge();
  const int unpaired = lowest_valence(number, charge) - valence;
  if (partners > 3 || unpaired < 0 || (unpaired > 0 && (number != 6 || charge != 0))) return kNone;
  const int electrons = std::max(outer_electrons(number, charge), lowest_valence(number, 0)) - partners - unpaired;
  if (multiple == nullptr) return electrons > 1 ? 2 - electrons % 2 : electrons == 1 && charge == 1 ? 0 : kNone;
  const bool is_drawn_out = !is_in_ring(multiple) && RDKit::PeriodicTable::getTable()->moreElectroNegative(
                                                         multiple->getOtherAtom(atom)->getAtomicNum(), number);
  if (electrons <= 1 || order_of(multiple) > 2) return is_drawn_out ? 0 : 1;
  return 2 - (electrons - static_cast<int>(is_drawn_out)) % 2;
}

class FusedRings {
 public:
  explicit FusedRings(const RDKit::ROMol& molecule)
      : info_(*molecule.getRingInfo()),
        electrons_(molecule.getNumAtoms(), kNone),
        is_aromatic_(molecule.getNumBonds()) {
    for (const Atom* atom : molecule.atoms()) {
      if (is_in_ring(atom)) electrons_[atom->getIdx()] = ring_electrons(atom);
    }
    for (int ring = 0; ring < static_cast<int>(info_.numRings()); ++ring) {
      const auto is_wildcard = [&](int atom) { return molecule.getAtomWithIdx(atom)->getAtomicNum() == 0; };
      const auto is_unfit = [&](int atom) { return electrons_[atom] == kNone; };
      const std::vector<int>& atoms = info_.atomRings()[ring];
      if (std::ranges::none_of(atoms, is_unfit) && !std::ranges::all_of(atoms, is_wildcard)) rings_.push_back(ring);
    }
  }

  // By bond.
  const std::vector<bool>& find_aromatic() {
    for (const int& ring : rings_) try_outline({&ring, 1});
    // A union can only add bonds that are not aromatic yet, so each is grown from a ring that has one.
    std::set<std::vector<int>> unions;
    for (const int ring : rings_) {
      if (is_open(ring)) unions.insert({ring});
    }
    for (size_t size = 2; size <= kMostFusedRings && unions.size() <= kMostUnions; ++size) {
      unions = grown(unions);
      for (const std::vector<int>& rings : unions) try_outline(rings);
      std::erase_if(unions, [&](const std::vector<int>& rings) {
        return std::ranges::none_of(rings, [&](int ring) { return is_open(ring); });
      });
    }
    return is_aromatic_;
  }

 private:
  bool is_open(int ring) const {
    return !std::ranges::all_of(info_.bondRings()[ring], [&](int bond) { return is_aromatic_[bond]; });
  }

  // Those that share just one bond with it.
  const std::vector<int>& neighbours_of(int ring) {
    const auto [found, is_new] = neighbours_.try_emplace(ring);
    if (!is_new || info_.bondRings()[ring].size() > kLargestFusedRing) return found->second;
    std::map<int, int> shared;
    for (const int bond : info_.bondRings()[ring]) {
      for (const int other : info_.bondMembers(bond)) ++shared[other];
    }
    for (const auto& [other, bonds] : shared) {
      if (bonds == 1 && info_.bondRings()[other].size() <= kLargestFusedRing &&
          std::ranges::binary_search(rings_, other))
        found->second.push_back(other);
    }
    return found->second;
  }

  std::set<std::vector<int>> grown(const std::set<std::vector<int>>& unions) {
    std::set<std::vector<int>> larger;
    for (const std::vector<int>& rings : unions) {
      for (const int ring : rings) {
        for (const int other : neighbours_of(ring)) {
          if (std::ranges::binary_search(rings, other)) continue;
          std::vector<int> more = rings;
          more.insert(std::ranges::lower_bound(more, other), other);
          larger.insert(std::move(more));
        }
      }
    }
    return larger;
  }

  // Hückel's rule. An atom in three of the rings is inside their outline.
  void try_outline(std::span<const int> rings) {
    const auto times_in = [&](const std::vector<int>& members) {
      return std::ranges::count_if(members, [&](int ring) { return std::ranges::binary_search(rings, ring); });
    };
    // In halves, since an atom in two rings is met twice.
    int electrons = 0;
    int wildcards = 0;
    for (const int ring : rings) {
      for (const int atom : info_.atomRings()[ring]) {
        const int share = static_cast<int>(2 / times_in(info_.atomMembers(atom)));
        wildcards += electrons_[atom] == kOneOrTwo ? share : 0;
        electrons += share * (electrons_[atom] == kOneOrTwo ? 2 : electrons_[atom]);
      }
    }
    electrons /= 2;
    if (wildcards > 2 || (electrons % 4 != 2 && (wildcards == 0 || electrons % 4 != 3 || electrons < 6))) return;
    for (const int ring : rings) {
      for (const int bond : info_.bondRings()[ring]) {
        if (times_in(info_.bondMembers(bond)) == 1) is_aromatic_[bond] = true;
      }
    }
  }

  const RDKit::RingInfo& info_;
  std::vector<int> electrons_;
  std::vector<int> rings_;  // those whose atoms can all be aromatic
  std::map<int, std::vector<int>> neighbours_;
  std::vector<bool> is_aromatic_;
};

}  // namespace

void mark_aromatic_rings(RDKit::RWMol& molecule) {
  FusedRings rings(molecule);
  const std::vector<bool>& is_aromatic = rings.find_aromatic();
  for (Bond* bond : molecule.bonds()) {
    const bool has_plain_order = bond->getBondType() == Bond::SINGLE || bond->getBondType() == Bond::DOUBLE;
    if (!is_aromatic[bond->getIdx()] || !has_plain_order) continue;
    bond->setBondType(Bond::AROMATIC);
    bond->setIsAromatic(true);
    for (Atom* end : {bond->getBeginAtom(), bond->getEndAtom()}) {
      // Aromatic bonds no longer tell how many hydrogens it has.
      if (!end->getIsAromatic() && !end->getNoImplicit()) fix_hydrogens(end);
      end->setIsAromatic(true);
    }
  }
}

void kekulize_with_hydrogens(RDKit::RWMol& molecule) {
  kekulize(molecule);
  for (Atom* atom : molecule.atoms()) {
    if (!atom->getNoImplicit()) fix_hydrogens(atom);
  }
}

bool has_aromatic_wildcard(const RDKit::ROMol& molecule) {
  for (const Atom* atom : molecule.atoms()) {
    if (atom->getAtomicNum() == 0 && atom->getIsAromatic()) return true;
  }
  return false;
}

}  // namespace ged
