#pragma once

#include "core/bound/branch_filter.hpp"
#include "core/bound/column_layout.hpp"
#include "core/bound/priced_forest.hpp"

namespace ged {

// A lower bound that knows how the branches are joined, for one query against many candidates. It is the Lagrangian
// relaxation of "no node of the query is used twice": with that rule replaced by prices, the best mapping of a
// spanning forest is found exactly. Any prices of 0 or more give a bound, and BRANCH's give one at least as good as
// BRANCH, on molecules by about five edits.
class TreeBound {
 public:
  // Starts afresh, for another query or other costs.
  void forget() { is_prepared_ = false; }

  // For the candidate that `branches` has just bounded. Nothing unless both graphs are simple and sparse.
  // The candidate need not be linked.
  std::optional<Cost> lower_bound(const Graph& candidate, BranchFilter& branches);

 private:
  using Cell = Block<int16_t>;
  // What the labels with one of BranchFilter's codes cost to insert, and gain at each column or slot.
  struct Gains {
    bool is_known = false;
    int16_t insertion = 0;
    std::vector<Cell> cells;
  };

  void prepare(const BranchFilter& branches);
  int16_t to_lane(Cost cost) const;
  const Gains& node_gains(int code, const BranchFilter& branches);
  const Gains& edge_gains(int code, const BranchFilter& branches);
  int64_t plant(const Graph& candidate);
  const Graph& in_breadth_first_order(const Graph& candidate);

  bool is_prepared_ = false;
  ColumnLayout layout_;
  int shift_ = 0;
  int64_t deletions_ = 0;  // of the whole query
  std::array<Gains, BranchFilter::kNodeCodes> nodes_;
  std::array<Gains, BranchFilter::kEdgeCodes> edges_;
  std::vector<IndexBlock> kind_of_column_;

  std::vector<const Gains*> of_node_label_, of_edge_label_;
  std::vector<PricedForest<int16_t>::Row> rows_;
  int roots_ = 0;
  Graph linked_, renumbered_;
  std::vector<int> order_;
  std::vector<char> is_seen_;
  std::vector<Cell> price_, offers_;
};

}  // namespace ged
