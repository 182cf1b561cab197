#pragma once

#include <GraphMol/RWMol.h>

namespace ged {

// A molblock with aromatic bonds cannot say which ring nitrogens have a hydrogen. Gives one to the fewest with
// which the rings are as aromatic as it says, before clean_up(). Returns whether there was only one such choice.
bool restore_ring_hydrogens(RDKit::RWMol& molecule);

}  // namespace ged
