#pragma once

#include "core/cost/cost_model.hpp"
#include "core/search/operand.hpp"

namespace ged {

// Extends a partial mapping, whose pairs (the anchors) stay as they are, as cheaply as the search can. The result
// is the cheapest if at most kAlwaysExactNodes are left in either graph.
Mapping extend_anchors(PreparedGraph& a, PreparedGraph& b, const CostModel& costs, Mapping anchors);

}  // namespace ged
