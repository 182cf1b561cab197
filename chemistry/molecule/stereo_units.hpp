#pragma once

#include <GraphMol/RWMol.h>

#include <optional>

#include "chemistry/molecule/parity.hpp"

// RDKit's chiral tags and double bonds, as the units of parity.hpp.
namespace ged {

// Numbers the atoms of a molecule without its ordinary hydrogens, so that drawing them makes no difference.
class StereoView {
 public:
  explicit StereoView(RDKit::RWMol& molecule);

  int size() const { return count_of(atoms_); }
  RDKit::Atom* atom(int place) const { return atoms_[place]; }
  // kNone for an ordinary hydrogen.
  int place_of(const RDKit::Atom* atom) const { return places_[atom->getIdx()]; }
  RDKit::Bond* bond_of(const StereoUnit& unit) const;

  // The atoms and bonds that are marked, and of a kind that holds its configuration.
  std::vector<StereoUnit> marked_units() const;
  // Gives the atom or the bond the unit's configuration.
  void mark(const StereoUnit& unit) const;

  // Gives a CIP letter to each unit whose ligands differ in their atoms. If `is_hurried`, it does so only if that
  // is sure to be quick.
  void assign_letters(std::vector<StereoUnit>& units, bool is_hurried) const;
  LigandOrder ligand_order() const;

 private:
  StereoUnit::End end_of(const RDKit::Atom* atom, const RDKit::Bond* left_out) const;
  Skeleton skeleton(bool with_bond_kinds) const;
  Colours atom_kinds(bool with_charges) const;

  RDKit::RWMol& molecule_;
  std::vector<RDKit::Atom*> atoms_;
  std::vector<int> places_;
};

// Turns the directions of single bonds, as in F/C=C/F, into cis and trans double bonds.
void read_bond_directions(RDKit::RWMol& molecule);
// Takes cis and trans from the coordinates, except where a bond is crossed, wavy or drawn straight.
void read_bond_geometry(RDKit::RWMol& molecule);

// Whether two neighbours, one of each end of a double bond, lie on one side of it. Nothing if the coordinates do
// not tell.
std::optional<bool> lie_cis(const RDKit::Bond* bond, unsigned first, unsigned second);

}  // namespace ged
