#pragma once

#include <functional>

#include "core/graph/graph.hpp"

namespace ged {

// Calls visit(mapping, cost) for mappings of two simple graphs under unit costs: first for the solver's, and then
// for those that cost no more than any before. Between analogues that is all of them; on distant graphs, a budget
// of work ends it.
void for_each_cheap_mapping(const Graph& a, const Graph& b, const std::function<void(const Mapping&, int)>& visit);

}  // namespace ged
