#pragma once

#include "core/cost/assignment.hpp"
#include "core/cost/problem.hpp"

namespace ged {

// BRANCH (Blumenthal and Gamper): one assignment of nodes, each with half the cost of its edges.
// Every mapping costs at least the assignment's optimum, and the assignment is itself a mapping.
struct BranchResult {
  Cost doubled_lower;
  Mapping mapping;
};

BranchResult solve_branch(const Problem& problem);

// The most that two sorted lists of edge labels can gain from each other.
Cost star_gain(const Problem& problem, std::span<const int> row, std::span<const int> column,
               Assignment& assignment);

}  // namespace ged
