#pragma once

#include "core/graph/folding.hpp"

namespace ged {

// CIP letters do not compare two molecules: L-serine is S and L-cysteine R, since one sulfur outranks three
// oxygens. This rewrites the letters of the attribute "stereo" for ligands that are ranked by their first atom,
// then by their shape, and only then by their other elements. Two graphs that differ only in a configuration still
// differ there.
void make_stereo_comparable(const Graph& graph, const AttributeNames& names, Elements& nodes, Elements& edges);

}  // namespace ged
