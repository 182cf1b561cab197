#pragma once

#include <GraphMol/RWMol.h>

#include <optional>

#include "chemistry/molecule/stereo_units.hpp"

namespace ged {

// By RDKit's indices.
using AtomSet = std::vector<int>;

// Chooses among atoms in a way that depends neither on their order nor on where the double bonds are.
class AtomRanking {
 public:
  // `kinds` tells each atom's charge and hydrogens, as far as those stay where they are.
  AtomRanking(RDKit::RWMol& molecule, std::vector<int> kinds, bool is_hurried)
      : molecule_(molecule), kinds_(std::move(kinds)), is_hurried_(is_hurried) {}

  // Of sets that are alike by symmetry it takes the first, which is from then on like no other.
  size_t choose(const std::vector<AtomSet>& sets);

  // Whether two atoms end a chain at the same neighbour, and are alike.
  bool are_twins(const RDKit::Atom* a, const RDKit::Atom* b) const;

 private:
  std::vector<size_t> foremost(const std::vector<AtomSet>& sets) const;
  void split_by_stereo();
  size_t single_out(const std::vector<AtomSet>& sets, const std::vector<size_t>& tied);

  RDKit::RWMol& molecule_;
  std::vector<int> kinds_;
  bool is_hurried_;

  // Most molecules need no choice, so these wait for the first.
  std::optional<StereoView> view_;
  std::optional<LigandOrder> order_;
  Colours colours_;
  bool has_seen_stereo_ = false;
};

// The stereocentres and double bonds that are marked, less those whose mark says nothing.
std::vector<StereoUnit> meaningful_units(const StereoView& view, bool is_hurried);

}  // namespace ged
