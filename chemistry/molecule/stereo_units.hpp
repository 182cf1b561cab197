#pragma once

#include <GraphMol/RWMol.h>

#include <optional>

#include "chemistry/molecule/parity.hpp"
#include "core/graph/sequence_rules.hpp"

// RDKit's chiral tags and double bonds, as the units of parity.hpp.
namespace ged {

// Thrown, if `is_hurried`, in place of work that might take more than a few milliseconds.
struct NeedsTime {};

// Numbers the atoms of a molecule without its ordinary hydrogens, so that drawing them makes no difference.
class StereoView {
 public:
  explicit StereoView(RDKit::RWMol& molecule);

  int size() const { return count_of(atoms_); }
  RDKit::Atom* atom(int place) const { return atoms_[place]; }
  // kNone for an ordinary hydrogen.
  int place_of(const RDKit::Atom* atom) const { return places_[atom->getIdx()]; }
  RDKit::Bond* bond_of(const StereoUnit& unit) const;

  StereoUnit::End end_of(const RDKit::Atom* atom, const RDKit::Bond* left_out) const;

  // The atoms and bonds that are marked, and of a kind that holds its configuration.
  std::vector<StereoUnit> marked_units() const;
  // Gives the atom or the bond the unit's configuration.
  void mark(const StereoUnit& unit) const;

  // Gives a CIP letter to each unit whose ligands differ in their atoms.
  void assign_letters(std::vector<StereoUnit>& units, bool is_hurried) const;
  LigandOrder ligand_order() const;
  Skeleton skeleton(bool with_bond_kinds) const;
  // By element, isotope and the number of an attachment point.
  Colours nuclides() const;

 private:
  char letter_of(const StereoUnit& unit, std::span<const CipAtom> atoms, int most_paths) const;
  template <class Property>
  std::vector<int> each(Property property) const;
  Colours atom_kinds(bool with_charges) const;

  RDKit::RWMol& molecule_;
  std::vector<RDKit::Atom*> atoms_;
  std::vector<int> places_;
};

// Whether it is marked as a tetrahedral centre.
bool is_tetrahedral(const RDKit::Atom* atom);
// A double bond there can only be cis.
bool is_in_small_ring(const RDKit::Bond* bond);
// Whether a double bond is crossed.
bool is_declared_unknown(const RDKit::Bond* bond);
// The other neighbours of one end of a double bond; none if a wavy bond starts there.
std::vector<unsigned> drawn_neighbours(const RDKit::Bond* double_bond, const RDKit::Atom* end);

// Turns the directions of single bonds, as in F/C=C/F, into cis and trans double bonds.
void read_bond_directions(RDKit::RWMol& molecule);
// Takes cis and trans from the coordinates, except where a bond is crossed, wavy or drawn straight.
void read_bond_geometry(RDKit::RWMol& molecule);

// Whether two neighbours, one of each end of a double bond, lie on one side of it. Nothing if the coordinates do
// not tell.
std::optional<bool> lie_cis(const RDKit::Bond* bond, unsigned first, unsigned second);

}  // namespace ged
