#pragma once

#include <GraphMol/Atom.h>

#include <compare>

namespace ged {

// Orders fragments by their heavy atoms. Ties go by composition, not by the order of writing.
struct FragmentSize {
  int heavy_atoms = 0;
  int carbons = 0;
  int protons = 0;
  int hydrogens = 0;

  void add(const RDKit::Atom* atom) {
    if (atom->getAtomicNum() == 1) return;
    ++heavy_atoms;
    carbons += static_cast<int>(atom->getAtomicNum() == 6);
    protons += atom->getAtomicNum();
    hydrogens += static_cast<int>(atom->getTotalNumHs(true));
  }
  auto operator<=>(const FragmentSize&) const =
      default;  // NOLINT(modernize-use-nullptr): it means the implied "!= 0"
};

}  // namespace ged
