#pragma once

#include "core/graph/graph.hpp"

namespace ged {

// Maps nodes whose surroundings look alike furthest out, then grows along edges from them, best likeness
// first. It takes near-linear time and recovers most of the mapping between large graphs that are close.
// `rows` has no more nodes than `columns`.
Mapping seed_and_extend(const Graph& rows, const Graph& columns);

}  // namespace ged
