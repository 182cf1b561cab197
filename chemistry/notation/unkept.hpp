#pragma once

#include <GraphMol/RWMol.h>

// What a record can say and a graph cannot keep. Dropping it would give two compounds one graph, so a strict reader
// refuses it.
namespace ged {

[[noreturn]] void refuse_unkept(const std::string& what);

// These take a molecule that has been cleaned up.
void check_marks_of_smiles(RDKit::RWMol& molecule);
void check_marks_of_molblock(RDKit::RWMol& molecule);

}  // namespace ged
