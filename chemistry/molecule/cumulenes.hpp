#pragma once

#include <GraphMol/RWMol.h>

namespace ged {

// Two or more double bonds in a row, between two trigonal carbons.
struct Cumulene {
  std::vector<RDKit::Atom*> atoms;
  std::vector<RDKit::Bond*> bonds;

  // If so it is cis or trans, and otherwise it has a hand.
  bool is_flat() const { return bonds.size() % 2 == 1; }
};

// Those of small rings are left out, since they have no choice of configuration.
std::vector<Cumulene> find_cumulenes(RDKit::RWMol& molecule);

}  // namespace ged
