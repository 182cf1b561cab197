#pragma once

#include "extension/server/headers.hpp"

// Server side. Our distance functions and operators, as they stand in a query's expressions.
namespace pg_ged {

// Whether it calls a function whose planner support is ged_distance_support.
bool is_distance_call(const Node* expression);

// If the expression is the value of an edit path, a condition that holds wherever that is at most `limit`, and that
// an index can answer. Otherwise null.
Expr* screening_condition(PlannerInfo* root, Node* expression, Node* limit);

}  // namespace pg_ged
