#pragma once

#include "core/graph/graph.hpp"

namespace ged {

// Renumbers a graph so that two graphs come out equal exactly when they are isomorphic.
Graph canonical_form(const Graph& graph);

}  // namespace ged
