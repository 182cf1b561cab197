#pragma once

#include "core/bound/column_layout.hpp"
#include "core/cost/problem.hpp"
#include "core/kernels/dual.hpp"

namespace ged {

// Whether the relaxation of a problem fits its memory limit with lanes of this size.
bool relaxation_fits(const Problem& problem, size_t lane_bytes);

// Roughly the nanoseconds of one sweep; the unit of every work budget.
int64_t sweep_work(const Problem& problem);

// The linear relaxation of one problem: scales its gains to fit the lanes, and owns the dual's memory.
// 64-bit lanes hold every gain exactly. 16-bit lanes may round gains up, which keeps bounds valid.
template <class Lane>
class Relaxation {
 public:
  void bind(const Problem& problem, const ColumnLayout& layout);

  // Each returns the dual bound.
  int64_t solve(const Schedule& schedule);
  int64_t resume(const Schedule& schedule);

  // The least cost of a mapping under a dual bound.
  Cost least_cost(int64_t bound) const;
  // The least dual bound that leaves room for a mapping cheaper than `cost`.
  int64_t bound_to_beat(Cost cost) const;

  // The costs that one step of a lane stands for, rounded up: 1 if no gain was rounded.
  Cost resolution() const { return shift_ >= 0 ? 1 : problem_->step << -shift_; }
  // What least_cost() has already credited to each row of the smaller graph.
  Cost node_offset() const { return node_offset_; }
  Lane typical_gain() const { return typical_gain_; }
  const Dual<Lane>& dual() const { return dual_; }

 private:
  void choose_scale();
  void lay_out(const ColumnLayout& layout);
  void fill_gains(const ColumnLayout& layout);
  void fill_premiums(const ColumnLayout& layout);
  void count_shortages();
  template <class ValueOf>
  void spread(int labels, ValueOf value_of, Lane beyond, const std::vector<IndexBlock>& index, Block<Lane>* out);
  void order_sweep();
  Cost in_steps(Cost gain) const { return problem_->step == 1 ? gain : gain / problem_->step; }
  Lane to_lane(Cost gain) const;

  const Problem* problem_ = nullptr;
  Dual<Lane> dual_{};
  std::vector<Block<Lane>> memory_;
  std::vector<int> sweep_order_, row_with_label_;
  Block<Lane>* edge_gain_ = nullptr;
  Block<Lane>* table_ = nullptr;
  Block<Lane>* premiums_ = nullptr;  // of the slots, then of the columns
  std::vector<Lane> arc_premiums_;
  struct Shortage {
    int row_label = kNone;
    int count = 0;  // how many more rows than columns have the label
  };
  std::vector<Shortage> shortages_;  // by the columns' labels

  // A lane holds gain / step * 2^shift_. Node gains are lowered by node_offset_ first.
  int shift_ = 0;
  Cost node_offset_ = 0;
  Cost base_cost_ = 0;
  Lane typical_gain_ = 0;
};

}  // namespace ged
