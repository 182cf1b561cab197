#pragma once

#include "extension/server/headers.hpp"

// Server side: the share of the rows that a condition passes, from the arguments of its function.
// `table` is the planner's varRelid.
namespace pg_ged {

Selectivity selectivity_within(PlannerInfo* root, List* arguments, int table);
// For graph_contains, whose last argument may be left out.
Selectivity selectivity_of_pattern(PlannerInfo* root, List* arguments, int table);

}  // namespace pg_ged
