#include "chemistry/conjugation/flat_rings.hpp"

#include <algorithm>

#include "chemistry/molecule/elements.hpp"
#include "chemistry/molecule/rings.hpp"

namespace ged {

using RDKit::Atom;
using RDKit::Bond;

bool may_be_acyl(const Atom* atom) {
  return count_neighbours(
             atom, [](const Atom* other) { return is_chalcogen(other) && only_neighbour(other) != nullptr; }) > 0;
}

FlatRings::FlatRings(const RDKit::ROMol& molecule, const PiSystem& system)
    : molecule_(molecule), system_(system), is_flat_(molecule.getNumAtoms()) {
  for (const AtomSet& ring : molecule.getRingInfo()->atomRings()) {
    if (!may_be_aromatic(ring)) continue;
    rings_.push_back(ring);
    for (const int atom : ring) is_flat_[atom] = true;
    if (ring.size() == 6 &&
        std::ranges::none_of(ring, [&](int atom) { return is_heteroatom(molecule.getAtomWithIdx(atom)); }))
      benzenes_.push_back(ring);
  }
}

// A ring of five needs a heteroatom, and one of seven two oxygens, as in tropolone. In one of six, a fixed lone
// pair needs a carbonyl, as in a pyrone, unless a smaller ring shares it.
bool FlatRings::may_be_aromatic(const AtomSet& ring) const {
  const auto count = [&](auto holds) {
    return std::ranges::count_if(ring, [&](int atom) { return holds(molecule_.getAtomWithIdx(atom)); });
  };
  const auto is_saturated = [&](const Atom* atom) { return !is_heteroatom(atom) && !system_.is_conjugated(atom); };
  const auto has_fixed_pair = [&](const Atom* atom) {
    return !system_.is_conjugated(atom) && smallest_ring_of(atom) > 5;
  };
  if (count(is_saturated) > 0) return false;
  if (ring.size() <= 5) return count(is_heteroatom) > 0;
  if (ring.size() == 6) return count(has_fixed_pair) == 0 || count(may_be_acyl) > 0;
  return count(has_fixed_pair) == 0 && (ring.size() > 7 || count(may_be_acyl) > 1);
}

Wish FlatRings::without_tokens(const AtomSet& ring) const {
  Wish wish{ring, {}};
  for (const int index : ring) {
    const Atom* atom = molecule_.getAtomWithIdx(index);
    if (!is_heteroatom(atom)) wish.extend(system_.without_token(atom));
  }
  return wish;
}

// To atoms that are conjugated.
std::vector<const Bond*> FlatRings::bonds_leaving(const AtomSet& ring) const {
  std::vector<const Bond*> bonds;
  for (const int index : ring) {
    const Atom* atom = molecule_.getAtomWithIdx(index);
    for (const Bond* bond : molecule_.atomBonds(atom)) {
      const Atom* other = bond->getOtherAtom(atom);
      if (std::ranges::count(ring, other->getIdx()) == 0 && system_.is_conjugated(other)) bonds.push_back(bond);
    }
  }
  return bonds;
}

void FlatRings::wish_benzenes(Wishlist& wishes, int priority) const {
  for (const AtomSet& ring : benzenes_) {
    Wish wish = without_tokens(ring);
    const std::vector<const Bond*> bonds = bonds_leaving(ring);
    for (const Bond* bond : bonds) {
      if (!is_in_ring(bond)) wish.extend(system_.with_single_bond(bond));
    }
    wishes.add({priority, count_of(bonds)}, std::move(wish));
  }
}

void FlatRings::wish_unsaturated(Wishlist& wishes, int priority) const {
  for (const AtomSet& ring : rings_) wishes.add({priority}, without_tokens(ring));
}

void FlatRings::wish_sextets(Wishlist& wishes, int priority) const {
  for (const Bond* bond : molecule_.bonds()) {
    const std::array ends{bond->getBeginAtom(), bond->getEndAtom()};
    const auto flat_ends = std::ranges::count_if(ends, [&](const Atom* end) { return has(end); });
    if (is_in_ring(bond) || flat_ends == 0 || (flat_ends == 1 && std::ranges::any_of(ends, is_heteroatom)))
      continue;
    wishes.add({priority, flat_ends == 2 ? 0 : 2}, system_.with_single_bond(bond));
  }
  for (const AtomSet& ring : benzenes_) {
    Wish wish{ring, {}};
    for (const Bond* bond : bonds_leaving(ring)) {
      const bool has_heteroatom = is_heteroatom(bond->getBeginAtom()) || is_heteroatom(bond->getEndAtom());
      if (has_heteroatom && molecule_.getRingInfo()->isBondInRingOfSize(bond->getIdx(), 5))
        wish.extend(system_.with_single_bond(bond));
    }
    wishes.add({priority, 1}, std::move(wish));
  }
}

}  // namespace ged
