#pragma once

#include <functional>

#include "core/mata/restricted_search.hpp"
#include "core/search/solver.hpp"

namespace ged::mata {

// Computes distances with a model's candidates. Each thread has its own, as it has its own Solver.
class GuidedSolver {
 public:
  // Returns the candidates of (a, b) for the measure's top_k. Not called for pairs that are settled without them.
  using FindCandidates = std::function<Candidates()>;

  // The solution lasts until the next call on this solver or on `model_free`.
  const Solution& solve(Solver& model_free, PreparedGraph& a, PreparedGraph& b, const Measure& measure,
                        const FindCandidates& find_candidates);

 private:
  void improve(PreparedGraph& a, PreparedGraph& b, const CostModel& costs, const Candidates& candidates,
               double effort);
  void search(const Candidates& candidates, double effort);

  InvariantOrder invariant_order_;
  Graph rows_, columns_;
  Problem problem_;
  Progress progress_;
  Tallies tallies_;
  RestrictedSearch search_;
  Solution solution_;
};

}  // namespace ged::mata
