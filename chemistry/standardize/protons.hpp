#pragma once

#include <GraphMol/RWMol.h>

// Acids and bases. RDKit's Uncharger is no use here: it takes hydrides from boron, and puts hydrogens on metals.
namespace ged {

// Makes neutral each atom that a proton can. Returns how many protons it took, less those that it gave.
int take_protons(RDKit::RWMol& molecule);

// Gives so many protons to the strongest bases, or takes them from the strongest acids if the count is negative.
// The choice does not depend on the order of the atoms.
void give_protons(RDKit::RWMol& molecule, int count);

// The hydrogens of carboxylic, mineral and other such acids.
int count_strong_acids(const RDKit::ROMol& molecule);

}  // namespace ged
