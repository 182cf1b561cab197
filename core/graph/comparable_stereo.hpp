#pragma once

#include "core/graph/folding.hpp"

namespace ged {

// CIP letters do not compare two molecules: L-serine is S and L-cysteine R, since one sulfur outranks three
// oxygens. This rewrites the letters of the attribute "stereo" as if all heteroatoms beyond a ligand's first atom
// were alike. Two graphs that differ only in a configuration still differ in that letter.
void make_stereo_comparable(const Graph& graph, const AttributeNames& names, Elements& nodes, Elements& edges);

}  // namespace ged
