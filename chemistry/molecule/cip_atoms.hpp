#pragma once

#include <GraphMol/RWMol.h>

#include "core/graph/sequence_rules.hpp"

namespace ged {

// The molecule as the sequence rules see it, by RDKit's indices. Empty if its letters would depend on the order of
// its atoms.
std::vector<CipAtom> cip_atoms_of(const RDKit::ROMol& molecule);

}  // namespace ged
