#pragma once

#include "core/containment/pattern.hpp"
#include "core/search/solver.hpp"

namespace ged {

// Containment as an edit distance, for the general solver: from the pattern to the graph, with free insertions.
class DistanceProblem {
 public:
  explicit DistanceProblem(const Pattern& pattern);
  void load(std::string_view encoded);

  // Each in edits.
  const Solution& approximate(double effort) { return solver_.approximate(from_, to_, costs_, effort); }
  const Solution& exact() { return solver_.exact(from_, to_, costs_); }
  bool within(int max_edits) { return solver_.within(from_, to_, costs_, max_edits); }

 private:
  const Pattern& pattern_;
  CostModel costs_;
  bool has_wildcards_;
  PreparedGraph from_;
  PreparedGraph to_;
  Graph decoded_;
  Solver solver_;
};

}  // namespace ged
