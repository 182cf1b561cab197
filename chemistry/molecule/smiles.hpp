#pragma once

#include <GraphMol/RWMol.h>

#include "chemistry/molecule/conversion.hpp"

namespace ged {

// Canonical and isomeric, with a CXSMILES suffix only for stereo groups.
std::string smiles_of(const RDKit::ROMol& molecule);

// Not yet cleaned up. Null on an error of syntax.
Molecule parse_as_written(std::string smiles);

// Of a SMILES that is known to be valid.
Graph graph_of_smiles(const std::string& smiles);

}  // namespace ged
