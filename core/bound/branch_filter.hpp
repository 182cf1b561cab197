#pragma once

#include <array>

#include "core/bound/assignment.hpp"
#include "core/bound/small_assignment.hpp"

namespace ged {

// BRANCH's lower bound for one query against many candidates, in a fraction of the time of a relaxation.
// A branch is a node's label with the labels of its edges. Under CostClasses their distance obeys the triangle
// inequality, so some best assignment pairs up equal branches, and only the few that remain need solving.
class BranchFilter {
 public:
  // The query is edited into the candidates, or with `reversed` the other way. Both arguments must outlast the
  // filter.
  void build(const Graph& query, const CostModel& costs, bool reversed);

  // Nothing if either graph is too dense or too varied. The candidate need not be linked.
  std::optional<Cost> lower_bound(const Graph& candidate);

  // The rest is for a bound that builds on this one. A label's code is its number in the query; codes after those
  // stand for the other labels of each cost class.
  static constexpr int kNodeCodes = kLanes + CostModel::kMostNodeClasses;
  static constexpr int kEdgeCodes = 14;
  struct EditCosts {
    Cost del;  // of the query's label
    Cost ins;  // of the code
    Cost sub;
  };
  EditCosts node_costs(int query_label, int code) const;
  EditCosts edge_costs(int query_label, int code) const;

  const Graph& query() const { return *query_; }
  int shift() const { return shift_; }
  // Equal branches of the query are of one kind.
  std::span<const int16_t> kinds_of_query() const { return kinds_of_query_; }

  // For the last candidate that got a bound: the codes of its labels, and for each kind the price of its nodes in
  // the assignment's dual, in quarters of 2^shift().
  const int* node_codes() const { return node_codes_.data(); }
  const int* edge_codes() const { return edge_codes_.data(); }
  Block<int16_t> prices();

 private:
  // The lower 14 half-bytes count edges by their code, and the top byte is the code of the node.
  using Branch = uint64_t;
  static constexpr int kQueryEdgeCodes = kEdgeCodes - CostModel::kMostEdgeClasses;

  struct Known {
    Block<int16_t> costs;  // from each kind of branch in the query
    Branch branch;
    int kind;  // in the query, or kAbsent
  };
  static constexpr int kMissingNode = 0;  // the kind that stands for an inserted node
  static constexpr int kAbsent = kLanes;

  bool find_branches(const Graph& graph);
  const Known& look_up(Branch branch);
  void learn(Known& known, Branch branch);
  void forget(int known_bits);
  int class_of_node(int code) const { return code < kLanes ? class_of_node_[code] : code - kLanes; }
  Cost doubled_cost(Branch from, Branch to);
  Cost star_cost(Branch from, Branch to);

  const Graph* query_ = nullptr;
  const CostModel* costs_ = nullptr;
  bool reversed_ = false;
  bool is_usable_ = false;
  int shift_ = 0;  // a lane holds twice a cost, over 2^shift_
  std::array<int, kLanes> class_of_node_{};
  std::array<int, kEdgeCodes> class_of_edge_{};
  std::vector<Branch> kinds_;
  std::array<int16_t, kLanes + 1> counts_{};
  std::vector<int16_t> kinds_of_query_;

  // Direct-mapped: the same branches come up in nearly every candidate. It grows once the query has met many.
  std::vector<Known> known_;
  int known_bits_ = 0;
  int learned_ = 0;

  std::vector<Branch> branches_;
  std::vector<int> node_codes_, edge_codes_, degrees_;
  std::array<int16_t, kLanes + 1> unpaired_{};
  SmallAssignment<int16_t> remainder_;  // the branches that found no equal
  Assignment assignment_;
};

}  // namespace ged
