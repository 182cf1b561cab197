#pragma once

#include "core/search/solver.hpp"

namespace ged {

// Replaces the solution's path if there is a cheaper one among the candidates. `effort` widens the search.
void search_candidates(PreparedGraph& a, PreparedGraph& b, const CostModel& costs, const Candidates& candidates,
                       double effort, Solution& solution);

}  // namespace ged
