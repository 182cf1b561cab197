#pragma once

#include <array>

#include "core/cost/problem.hpp"
#include "core/simd/block.hpp"

namespace ged {

// BRANCH's lower bound under unit costs, for one query against many candidates, in a fraction of the time
// of a relaxation. A branch is a node's label with the labels of its edges. Their distance is a metric, so
// some best assignment pairs up equal branches, and only the few that remain need solving.
class BranchFilter {
 public:
  void build(const Graph& query);

  // Nothing if either graph is too dense or too varied. The problem's columns are the query.
  std::optional<int> lower_bound(const Problem& problem);

 private:
  // Bytes 0 to 5 count edges by label, byte 6 counts them all, and byte 7 is the node's label. Labels are
  // the query's numbers; merging those that do not fit only lowers the bound.
  using Branch = uint64_t;

  struct Known {
    Block<int16_t> costs;  // in half edits, to each kind of branch in the query
    Branch branch;
    int kind;  // in the query, or kAbsent
  };

  static constexpr int kKnownBits = 8;
  static constexpr int kMissingNode = 0;  // the kind that stands for an inserted node
  static constexpr int kAbsent = kLanes;

  const Known& look_up(Branch branch);
  void learn(Known& known, Branch branch) const;

  bool is_usable_ = false;
  std::vector<Branch> kinds_;
  std::array<int16_t, kLanes + 1> counts_{};
  std::vector<Known> known_;  // direct-mapped: the same branches come up in nearly every candidate
  std::vector<Branch> branches_, edge_terms_;
};

}  // namespace ged
