#pragma once

#include <GraphMol/RWMol.h>

namespace ged {

// Gives each group its one form, checks valences if `strict`, and perceives rings and aromaticity.
// Throws RDKit::MolSanitizeException if aromatic bonds have no Kekulé structure.
void clean_up(RDKit::RWMol& molecule, bool strict);

// Only the perception, for a molecule whose groups have their forms.
void perceive(RDKit::RWMol& molecule);

// Keeps the atoms that are marked, in their order, and finds the rings again.
void keep_atoms(RDKit::RWMol& molecule, const std::vector<bool>& is_kept);

// Makes a dative bond start at the end that is no metal.
void point_at_metal(RDKit::Bond& bond);

}  // namespace ged
