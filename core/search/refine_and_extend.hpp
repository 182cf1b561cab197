#pragma once

#include "core/search/progress.hpp"

namespace ged {

// Whether a graph is like a mesh, a road map or a regular graph, and unlike a molecule: sparse, rich in cycles, and
// with labels and degrees that say little about where a node is.
bool is_mesh_like(const Graph& graph);

// Fixes a pair of nodes, refines colours outwards from the fixed pairs, and fixes each pair that is alone in its
// colour. Colours spread no further than is needed, so an edit misleads only near itself. It tries many first
// pairs, within a budget that depends only on the graphs, and offers the mappings that show them to be close.
void refine_and_extend(Progress& progress);

}  // namespace ged
