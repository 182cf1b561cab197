#pragma once

#include <GraphMol/RWMol.h>

namespace ged {

// Makes aromatic the rings of a Kekulé structure, and the outlines of fused rings, that have 4n + 2 electrons. The
// model is that of RDKit 2022.09, which later releases have changed. Every Kekulé structure gives the same bonds.
void mark_aromatic_rings(RDKit::RWMol& molecule);

// The reverse, after which each atom keeps its hydrogens.
void kekulize_with_hydrogens(RDKit::RWMol& molecule);

// Such a ring may stand for several, so its double bonds are not known.
bool has_aromatic_wildcard(const RDKit::ROMol& molecule);

}  // namespace ged
