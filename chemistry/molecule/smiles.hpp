#pragma once

#include <GraphMol/RWMol.h>

#include "core/graph/graph.hpp"

namespace ged {

// Canonical and isomeric, with a CXSMILES suffix only for stereo groups.
std::string smiles_of(const RDKit::ROMol& molecule);

// Of a SMILES that is known to be valid.
Graph graph_of_smiles(const std::string& smiles);

}  // namespace ged
