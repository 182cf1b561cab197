#pragma once

#include "core/search/cascade.hpp"
#include "extension/distances/arguments.hpp"
#include "extension/distances/query.hpp"
#include "extension/distances/recent_distances.hpp"
#include "extension/index/format.hpp"
#include "extension/index/row_filter.hpp"

namespace pg_ged {

// C++ side. A graph that rows are compared with, and the filters that prove them distant from it.
class ScanQuery {
 public:
  void load(const GraphQuery& query, ged::Cascade::Direction direction = ged::Cascade::Direction::from_query);

  ged::Cascade& cascade() { return cascade_; }
  const ged::Cascade& cascade() const { return cascade_; }
  SolverLease solver_for(const ged::PreparedGraph& row) const { return {row.graph(), cascade_.query().graph()}; }
  DistanceKey key_for(std::string_view row) const {
    return {graph_.bytes(), row, costs_.bytes(), cascade_.measure().relative};
  }

  double bound_for(PageUse use) const { return cascade_.bound_for_sizes(least_size_of(use), most_size_of(use)); }

 private:
  GraphArgument graph_;
  CostsArgument costs_;
  ged::Cascade cascade_;
};

// C++ side. What a row must meet to be returned, from the cheapest test to the exact one: the scan's balls, and
// the filter that the executor would apply afterwards.
class Conditions {
 public:
  void start(IndexScanDesc scan);
  void add(const Ball& ball);
  bool has_balls() const { return count_ > 0; }

  bool may_hold(PageUse use) const {
    for (size_t i = 0; i < count_; ++i) {
      if (use == kNulls || all_[i]->center.bound_for(use) > all_[i]->max_distance) return false;
    }
    return true;
  }
  bool may_hold(const Slot& slot) const {
    for (size_t i = 0; i < count_; ++i) {
      if (all_[i]->center.cascade().bound_for(slot.signature) > all_[i]->max_distance) return false;
    }
    return true;
  }
  // Asks the filter now if it has been rejecting most rows, which is then cheaper than screening them.
  bool may_hold(ItemPointerData row) { return !filter_.rejects_most() || filter_.passes(row); }
  // Screens the row for each ball. Returns how many stages it took to refute it; nothing if none did.
  std::optional<int> refute(const ged::Graph& graph, int stages);
  bool hold(ItemPointerData row, ged::PreparedGraph& graph);

 private:
  struct Condition {
    ScanQuery center;
    double max_distance = 0;
    bool screens_only = false;
  };

  // Kept across rescans, so that a constant argument is prepared once.
  std::vector<std::unique_ptr<Condition>> all_;
  size_t count_ = 0;
  RowFilter filter_;
};

}  // namespace pg_ged
