#pragma once

#include <optional>

#include "core/cost/problem.hpp"

namespace ged {

// A limit below the cost of every edit asks for an isomorphism. Says whether the distance is 0 or above the limit,
// where canonical forms tell that sooner than a search. `problem` is bound to `a` and `b`, ready to be searched.
std::optional<bool> is_within_by_isomorphism(const Problem& problem, const Graph& a, const Graph& b, Cost limit);

}  // namespace ged
