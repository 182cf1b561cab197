#pragma once

#include "core/bound/label_tally.hpp"
#include "core/search/annealer.hpp"
#include "core/search/branch_and_bound.hpp"

namespace ged {

// Runs the searches that suit a pair in rounds, each with four times the work of the last.
// The sequence depends on the pair alone; effort only says where it is cut off.
class Portfolio {
 public:
  // Pass as the effort to run until the progress is settled.
  static constexpr double kUntilSettled = -1;

  explicit Portfolio(const Tuning& tuning) : tuning_(&tuning) {}

  // The rows are no more than the columns, and `progress` is bound to their problem. Mappings must be told
  // apart down to the scale of `small_cost`.
  void run(Progress& progress, Operand& rows, Operand& columns, Cost small_cost, double effort);

 private:
  bool is_large() const;
  void choose_searches();
  int64_t default_budget() const;
  void try_first_guesses();
  void anneal(int round);
  const SearchPlan& plan_for(int round) const;
  void dive(int64_t work);
  void branch(int round);
  // Lets the next search do this much work, within the budget. False if there is nothing left to do.
  bool allow(int64_t work);

  const Tuning* tuning_;
  Progress* progress_ = nullptr;
  Operand* rows_ = nullptr;
  Operand* columns_ = nullptr;
  Cost small_cost_ = 1;
  int64_t budget_ = 0;
  bool until_settled_ = false;

  // The work of each search in the first round.
  int64_t branching_work_ = 0;
  int64_t annealing_work_ = 0;
  bool narrow_fits_ = false;
  bool relaxation_leads_ = false;
  bool narrow_is_bound_ = false;
  bool wide_is_bound_ = false;
  bool annealer_is_bound_ = false;

  Tallies tallies_;
  BranchAndBound<int16_t> narrow_;
  BranchAndBound<int64_t> wide_;
  Annealer annealer_;
  Mapping by_degree_;
};

}  // namespace ged
