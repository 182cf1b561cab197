#pragma once

#include "core/containment/matcher.hpp"
#include "core/containment/pattern_screen.hpp"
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

// C++ side. What a row must meet to be returned, from the cheapest test to the exact one: the scan's patterns
// and balls, and the filter that the executor would apply afterwards.
class Conditions {
 public:
  void start(IndexScanDesc scan);
  void add(const Ball& ball);
  void add(const PatternQuery& pattern);
  bool has_balls() const { return !balls_.used().empty(); }
  bool empty() const { return !has_balls() && patterns_.used().empty(); }

  bool may_hold(PageUse use) const;
  bool may_hold(const Slot& slot) const {
    for (const auto& pattern : patterns_.used()) {
      if (!pattern->screen.passes(slot.signature, slot.sketch)) return false;
    }
    for (const auto& ball : balls_.used()) {
      if (ball->center.cascade().bound_for(slot.signature) > ball->max_distance) return false;
    }
    return true;
  }
  // Asks the filter now if it has been rejecting most rows, which is then cheaper than screening them.
  bool may_hold(ItemPointerData row) { return !filter_.rejects_most() || filter_.passes(row); }
  // Exact, and usually quicker than decoding the graph.
  bool has_patterns(std::string_view graph);
  // Screens the row for each ball. Returns how many stages it took to refute it; nothing if none did.
  std::optional<int> refute(const ged::Graph& graph, int stages);
  // The rest, for a row that has the patterns. The graph is read only if there are balls.
  bool hold(ItemPointerData row, ged::PreparedGraph& graph);

 private:
  struct BallCondition {
    ScanQuery center;
    double max_distance = 0;
    bool screens_only = false;
  };
  struct PatternCondition {
    ged::PatternScreen screen;
    ged::Matcher matcher;
  };
  // Kept across rescans, so that a constant argument is prepared once.
  template <class Condition>
  class Reused {
   public:
    void clear() { count_ = 0; }
    Condition& add() {
      if (count_ == all_.size()) all_.push_back(std::make_unique<Condition>());
      return *all_[count_++];
    }
    std::span<const std::unique_ptr<Condition>> used() const { return {all_.data(), count_}; }

   private:
    std::vector<std::unique_ptr<Condition>> all_;
    size_t count_ = 0;
  };

  Reused<BallCondition> balls_;
  Reused<PatternCondition> patterns_;
  RowFilter filter_;
};

}  // namespace pg_ged
