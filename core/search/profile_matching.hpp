#pragma once

#include "core/cost/problem.hpp"

namespace ged {

// A first mapping for dense graphs, where a few edits change every node's surroundings but not by much.
// Nodes are paired by the degrees of their neighbours, and then again by the neighbours they have in common
// under that pairing, which lets the right pairs spread. The rows are no more than the columns.
Mapping match_by_profiles(const Problem& problem);

// Looks at nodes alone, which tells much where they have coordinates. The rows are no more than the columns.
Mapping match_by_node_gains(const Problem& problem);

}  // namespace ged
