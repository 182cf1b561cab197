#pragma once

#include <array>
#include <vector>

#include "core/graph/graph.hpp"

// Stereo that the symmetry of a molecule makes relative, as in cis- and trans-1,4-dimethylcyclohexane. The CIP
// rules take exponential time there, and leave some isomers unnamed. Colour refinement orders the ligands instead,
// and where they stay tied, a few atoms are singled out, in a way that does not depend on the numbering. The order
// is part of stored graphs: changing it changes what they mean.
namespace ged {

// For each atom, the rank of its class.
using Colours = std::vector<int>;

// A molecule without its ordinary hydrogens.
struct Skeleton {
  struct Link {
    int atom;
    int kind;  // below kLinkKinds
  };
  static constexpr int kLinkKinds = 8;

  std::vector<std::vector<Link>> links;

  // Splits the classes by their neighbours' classes, keeping their order. False if none was split.
  bool split(Colours& colours) const;
  Colours refined(Colours colours) const;
};

// Splits the classes by a number that each atom has, keeping their order.
Colours split_by(const Colours& colours, const std::vector<int>& numbers);

// A stereocentre or a double bond.
struct StereoUnit {
  struct End {
    int atom;
    std::vector<int> ligands;  // kNone is a hydrogen
  };

  std::vector<End> ends;
  bool is_inverted = false;  // with the ligands in their order here: anticlockwise, or trans
  char letter = 0;           // R, S, E or Z, if the CIP rules name it
  int group = 0;             // units with the same number, from 1, are known only relative to each other

  void invert();
  // Its ligands that have the colour of another at the same end.
  std::vector<int> tied_ligands(const Colours& colours) const;
  // is_inverted, with the ligands in the order of their colours.
  bool parity(const Colours& colours) const;
};

// Orders the ligands of one molecule's units.
class LigandOrder {
 public:
  // Equal for two lists of units exactly if they are the same stereoisomer.
  using Certificate = std::vector<int>;

  struct TieBreak {
    std::vector<int> ranks;  // from 1 for the atoms that were singled out, and 0 for the others
    Certificate certificate;
  };

  LigandOrder(Skeleton skeleton, const Colours& atom_kinds)
      : skeleton_(std::move(skeleton)), constitution_(skeleton_.refined(atom_kinds)) {}

  const Skeleton& skeleton() const { return skeleton_; }
  const Colours& constitution() const { return constitution_; }
  // By constitution, then by the units' letters and groups, then by `ranks`, which may be empty.
  Colours colours(const std::vector<StereoUnit>& units, const std::vector<int>& ranks = {}) const;
  TieBreak break_ties(const std::vector<StereoUnit>& units) const;
  // Removes the units whose inversion gives the same molecule.
  void drop_meaningless(std::vector<StereoUnit>& units) const;
  Certificate describe(const std::vector<StereoUnit>& units, const Colours& colours) const;

 private:
  bool has_plain_twins(const StereoUnit& unit, const Colours& colours, const std::vector<bool>& is_in_unit) const;
  std::vector<bool> find_meaningless(std::vector<StereoUnit> units) const;

  Skeleton skeleton_;
  Colours constitution_;
};

}  // namespace ged
