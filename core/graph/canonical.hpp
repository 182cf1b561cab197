#pragma once

#include "core/graph/graph.hpp"

namespace ged {

// Renumbers a graph so that two graphs come out equal exactly when they are isomorphic, with their directions
// and attributes. It loses its names, and the attributes of the whole.
Graph canonical_form(const Graph& graph);

// For graphs that are ready to be searched: by their labels alone, with whatever is folded into those.
bool are_isomorphic(const Graph& a, const Graph& b);

}  // namespace ged
