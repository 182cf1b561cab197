#pragma once

#include "core/bound/context_bound.hpp"
#include "core/bound/summary_bound.hpp"
#include "core/bound/tree_bound.hpp"
#include "core/search/solver.hpp"

namespace ged {

// How far the attempts to prove a row distant have got. A later, higher limit resumes from here.
struct Screening {
  double lower = 0;
  int stage = 0;
};

// The filters that prove rows distant from one query, cheapest first: the row's class, its signature, the mapping
// of a spanning forest, and ever longer relaxations. Index scans, joins and the distance functions all use this
// one.
//
// Every bound is in the measure's own terms and at most the true distance, which is at most the value of any path.
// So a row that is dropped could not have met the limit, whichever method then finds its path.
class Cascade {
 public:
  enum class Direction { from_query, to_query };

  // Stage 0 counts the types of contexts and maps a spanning forest, and each later one runs a longer relaxation.
  static constexpr int kStages = 4;
  // An exact search starts with a relaxation as long as the last stage's.
  static constexpr int kStagesBeforeExactSearch = 3;

  // The query and the measure's costs must stay as they are until the next call.
  void aim(PreparedGraph& query, const Measure& measure, Direction direction = Direction::from_query);
  // Also prepares the bounds on sizes and signatures, and the estimate.
  void aim_with_summaries(PreparedGraph& query, const Measure& measure,
                          Direction direction = Direction::from_query);

  const Measure& measure() const { return measure_; }
  PreparedGraph& query() const { return *query_; }

  double bound_for(const GraphClass& rows) const;
  double bound_for(const Signature& row) const {
    const Cost cost = summaries_.for_signature(row);
    return measure_.value_of(cost, measure_.relative ? summaries_.most_rebuild_cost(row) : 0);
  }
  // No row of up to this size whose value is within the limit costs more.
  Cost greatest_cost(double limit, int most_size) const {
    return measure_.greatest_cost(limit, summaries_.most_rebuild_cost(most_size));
  }
  // Lower for rows that look more alike. It proves nothing.
  int estimate_for(const Signature& signature, const Sketch& sketch) const {
    return estimate(summaries_.signature(), sketch_, signature, sketch);
  }
  int least_estimate_for(const GraphClass& rows) const {
    return least_estimate(std::abs(rows.nearest_size(summaries_.size()) - summaries_.size()));
  }

  // Raises the screening's bound, stage by stage, until it is above `limit` or `stages` are done.
  void screen(const Graph& row, double limit, int stages, Screening& screening);
  // The same for a row as it is stored, which is quicker than decoding it first.
  void screen(std::string_view row, double limit, int stages, Screening& screening);
  template <class Row>
  bool refutes(const Row& row, double limit, int stages = kStages) {
    Screening screening;
    screen(row, limit, stages, screening);
    return screening.lower > limit;
  }

  // The value of a path of this cost between the query and the row.
  double value_of(const Graph& row, Cost cost) { return measure_.value_of(cost, rebuild_cost(row)); }

  // What follows the filters. Whether the true distance is within the limit:
  bool search_within(Solver& solver, PreparedGraph& row, double limit);
  // The measure's value, without a model, if that is within the limit.
  std::optional<double> solve_up_to(Solver& solver, PreparedGraph& row, double limit);

 private:
  // 0 if the measure has no use for it.
  Cost rebuild_cost(const Graph& row) { return measure_.relative ? rebuild_cost(row, contexts_.compare(row)) : 0; }
  Cost rebuild_cost(const Graph& row, ContextBound::Result of_contexts);
  void cap_dear_costs(Cost limit);

  PreparedGraph* query_ = nullptr;
  Measure measure_;
  bool from_query_ = true;

  SummaryBound summaries_;
  Sketch sketch_{};
  ContextBound contexts_;
  TreeBound trees_;
  Graph decoded_row_;
  Graph folded_row_;
  Problem problem_;  // the columns are the query, so that its layout serves every row
  Tallies tallies_;
  Relaxation<int16_t> relaxation_;
  BeamOrder order_;
};

}  // namespace ged
