#pragma once

#include "core/cost/problem.hpp"

namespace ged {

// Counts the labels of the nodes, or of the edges, that are still unmatched in both graphs.
class LabelTally {
 public:
  void reset(const LabelCosts& costs, int column_labels);

  // `change` is 1 or -1.
  void count_row(int label, int change) {
    rows_ += change;
    rebuild_cost_ += change * costs_->del(label);
    const int counterpart = costs_->counterpart(label);
    if (counterpart == kNone) return;
    shared_ += change * static_cast<int>(surplus_[counterpart] < static_cast<int>(change < 0));
    surplus_[counterpart] += change;
  }
  void count_column(int label, int change) {
    columns_ += change;
    rebuild_cost_ += change * costs_->ins(label);
    shared_ += change * static_cast<int>(-surplus_[label] < static_cast<int>(change < 0));
    surplus_[label] -= change;
  }

  // A limit on the gain of up to `most_pairs` matches: only shared labels can save more than a relabelling.
  // Nor can matches save more than rebuilding costs, which matters when a few labels are very dear.
  Cost most_gain(int most_pairs = kMaxEdges) const {
    const int pairs = std::min({rows_, columns_, most_pairs});
    const int equal = std::min(pairs, shared_);
    const Cost by_counts =
        equal * costs_->most_saving() + (pairs - equal) * std::max<Cost>(0, costs_->most_relabelling_saving());
    return std::min(by_counts, rebuild_cost_);
  }

 private:
  const LabelCosts* costs_ = nullptr;
  std::vector<int> surplus_;  // of rows over columns, by column label
  Cost rebuild_cost_ = 0;
  int rows_ = 0;
  int columns_ = 0;
  int shared_ = 0;  // the size of the two multisets' intersection
};

// The tallies of a whole problem, and the lower bound that they give in linear time. It is tighter for graphs as
// they were given than for folded ones, where one label may stand for two edges.
struct Tallies {
  LabelTally nodes;
  LabelTally edges;

  void reset(const Problem& problem);
  Cost lower_bound(const Problem& problem);

 private:
  template <class CountDegrees>
  int most_kept_ends(const Problem& problem, CountDegrees count_degrees);

  std::vector<int> degrees_, row_degrees_, column_degrees_;
};

}  // namespace ged
