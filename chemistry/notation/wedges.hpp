#pragma once

#include <GraphMol/RWMol.h>

// The stereocentres of a molblock. RDKit's reading of them changes with its releases, and makes one up where there
// are no coordinates.
namespace ged {

// 1 if a wedge rises from this atom, -1 if it sinks, and otherwise 0.
int rise_of(const RDKit::Bond* bond, const RDKit::Atom* from);

// Takes each centre from its place in space, or else from its wedges. Without any coordinates, it takes the atoms'
// parities. Returns the atoms whose wedges contradict each other, or say nothing, with some configuration.
std::vector<RDKit::Atom*> read_centres(RDKit::RWMol& molecule);

// Replaces the configuration of each centre by a wedge that says the same. False if the layout leaves one no bond
// that would.
bool draw_wedges(RDKit::RWMol& molecule);

}  // namespace ged
