#pragma once

#include <GraphMol/RWMol.h>

namespace ged {

// The double bonds that are cis in the molecule's coordinates and trans in the molecule, or the reverse.
std::vector<RDKit::Bond*> misdrawn_double_bonds(RDKit::RWMol& molecule);

// Marks those as of unknown configuration, which is better than the wrong one.
void cross_misdrawn_double_bonds(RDKit::RWMol& molecule);

// Does the same to the double bonds that have no configuration, where a reader would take one from the coordinates.
void cross_open_double_bonds(RDKit::RWMol& molecule);

// Gives the molecule coordinates in the plane.
void lay_out(RDKit::RWMol& molecule);

}  // namespace ged
