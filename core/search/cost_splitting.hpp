#pragma once

#include "core/search/portfolio.hpp"

namespace ged {

// Keeps costs of very different sizes from blunting the searches. A large cost is how users say "never".
//
// Each cost is split into a part up to a cap and the excess. Either part alone is an ordinary problem, and a
// mapping costs at least the sum of their optima. So the best mapping under the capped costs is the best of all if
// its excess is the least possible, which is usually none. If it is not, the cap is raised, and at last lifted.
class CostSplitting {
 public:
  explicit CostSplitting(const Tuning& tuning) : portfolio_(tuning) {}

  // As Portfolio::run().
  void run(Progress& progress, Operand& rows, Operand& columns, Cost small_cost, double effort);

  // Of all the searches of the last run.
  int64_t work() const { return work_; }

 private:
  // Splits at the highest gap between the costs that are below `ceiling`.
  void split(Progress& progress, Cost small_cost, Cost ceiling, double effort);
  // False if the cap is too low. `dear` is the least cost above the gap.
  bool try_cap(Progress& progress, Cost small_cost, Cost cap, Cost dear, double effort);
  // False if it does not apply, or if the best mapping under its costs is not the best of all.
  bool try_edge_steps(Progress& progress, Cost small_cost, double effort);
  void search(Progress& progress, Cost small_cost, double effort);

  Portfolio portfolio_;
  Operand* rows_ = nullptr;
  Operand* columns_ = nullptr;
  int64_t work_ = 0;
  std::vector<Cost> costs_;
};

}  // namespace ged
