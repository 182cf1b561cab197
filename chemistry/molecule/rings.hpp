#pragma once

#include <GraphMol/RWMol.h>

// Rings decide which bonds are aromatic, and so a stored graph. RDKit's own change with its releases, and with the
// order of the atoms.
namespace ged {

// Gives the molecule, as its rings, the shortest cycles through each bond. Dative bonds count.
void find_rings(RDKit::RWMol& molecule);

// Gives it RDKit's rings instead, which its layout and its writers expect.
void find_rdkit_rings(RDKit::RWMol& molecule);

bool is_in_ring(const RDKit::Atom* atom);
bool is_in_ring(const RDKit::Bond* bond);

// Whether it has three ring bonds, and two of its rings share more than one bond.
bool is_bridgehead(const RDKit::Atom* atom);

}  // namespace ged
