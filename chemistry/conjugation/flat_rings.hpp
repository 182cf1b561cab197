#pragma once

#include "chemistry/conjugation/pi_system.hpp"

namespace ged {

// Whether it has an oxo group, in this form or another.
bool may_be_acyl(const RDKit::Atom* atom);

// The rings that are aromatic in some form of a π system, and the wishes that keep them so.
class FlatRings {
 public:
  FlatRings(const RDKit::ROMol& molecule, const PiSystem& system);

  bool has(const RDKit::Atom* atom) const { return is_flat_[atom->getIdx()]; }

  // That no benzene ring is a quinoid one. Where some must be, they are those with the most conjugated neighbours.
  void wish_benzenes(Wishlist& wishes, int priority) const;
  // That no carbon of a ring has a token.
  void wish_unsaturated(Wishlist& wishes, int priority) const;
  // That a ring has a single bond to another ring or a carbon, and that a benzene is as in 1H-indazole, not 2H.
  void wish_sextets(Wishlist& wishes, int priority) const;

 private:
  bool may_be_aromatic(const AtomSet& ring) const;
  Wish without_tokens(const AtomSet& ring) const;
  std::vector<const RDKit::Bond*> bonds_leaving(const AtomSet& ring) const;

  const RDKit::ROMol& molecule_;
  const PiSystem& system_;
  std::vector<AtomSet> rings_, benzenes_;
  std::vector<bool> is_flat_;  // by atom
};

}  // namespace ged
