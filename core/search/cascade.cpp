#include "core/search/cascade.hpp"

#include "core/kernels/kernels.hpp"

namespace ged {

static_assert(std::size(kTuning.screening) == kStages - kShortRelaxation);

void Cascade::aim(PreparedGraph& query, const Measure& measure, Direction direction) {
  query_ = &query;
  measure_ = measure;
  from_query_ = direction == Direction::from_query;
  contexts_.build(query.graph(), *measure.costs);
  trees_.aim(query.graph(), *measure.costs, !from_query_);
}

void Cascade::prepare_summaries() {
  summaries_.build(query_->graph(), *measure_.costs, !from_query_);
  sketch_ = Sketch::of(query_->graph());
}

// The bound by size rises with the difference in size, also as a share of the rebuild cost. The other does not.
double Cascade::bound_for(const GraphClass& rows) const {
  const int nearest = rows.nearest_size(summaries_.size());
  const auto value_at = [&](const GraphClass& of, int size) {
    return measure_.value_of(summaries_.for_class(of), summaries_.most_rebuild_cost(size));
  };
  const double by_counts = value_at(rows, rows.most.size);
  if (!measure_.relative || nearest == rows.most.size) return by_counts;
  return std::max(by_counts, value_at(GraphClass::of_sizes(nearest, nearest), nearest));
}

Cost Cascade::rebuild_cost(const Graph& row, ContextBound::Result of_contexts) {
  if (!measure_.relative) return 0;
  if (measure_.costs->is_uniform()) return size_of(row) + size_of(query_->graph());
  problem_.bind(row, query_->graph(), *measure_.costs, from_query_);
  return problem_.rebuild_cost + of_contexts.rebuild_cost;
}

void Cascade::screen(std::string_view row, double limit, int stages, Screening& screening) {
  const CostModel& costs = *measure_.costs;
  const bool needs_labels = costs.attributes().has_contexts() || (measure_.relative && !costs.is_uniform());
  if (const auto lower = screening.stage == kTreeBound && !needs_labels ? trees_.lower_bound(row) : std::nullopt) {
    const auto [nodes, edges] = measure_.relative ? decode_size(row) : GraphSize{};
    const double value = measure_.value_of(*lower, nodes + edges + size_of(query_->graph()));
    screening = {std::max(screening.lower, value), kShortRelaxation};
  }
  if (screening.stage >= stages || screening.lower > limit) return;
  decode(row, decoded_row_);
  screen(decoded_row_, limit, stages, screening);
}

void Cascade::screen(const Graph& row, double limit, int stages, Screening& screening) {
  const auto is_open = [&] { return screening.stage < stages && screening.lower <= limit; };
  if (!is_open()) return;
  const ContextBound::Result of_contexts = contexts_.compare(row);
  const Cost rebuild = rebuild_cost(row, of_contexts);
  const auto finish_stage = [&](Cost lower) {
    screening = {std::max(screening.lower, measure_.value_of(std::max<Cost>(0, lower), rebuild)),
                 screening.stage + 1};
  };

  // Step 1: the counts of contexts. Where they are enough, the rest of the stage waits for a higher limit.
  screening.lower = std::max(screening.lower, measure_.value_of(of_contexts.lower, rebuild));
  if (!is_open()) return;

  // Step 2: the tree bound. Like step 1, it holds whatever the directions, loops and attributes.
  if (const auto by_forest = screening.stage == kTreeBound ? trees_.lower_bound(row) : std::nullopt)
    finish_stage(*by_forest + of_contexts.lower);
  if (!is_open()) return;

  // Step 3: the counts of labels, in place of the tree bound for a pair that is too large or dense for it.
  Operand& query = pose(row);
  if (screening.stage == kTreeBound) finish_stage(tallies_.lower_bound(problem_));
  if (!is_open()) return;

  // Step 4: ever longer relaxations.
  if (!prepare_relaxation(query, measure_.greatest_cost(std::max(limit, 0.0), rebuild))) screening.stage = stages;
  while (is_open()) finish_stage(relax(screening.stage));
}

Operand& Cascade::pose(const Graph& row) {
  const AttributeNames& attributes = measure_.costs->attributes();
  Operand& query = query_->given(attributes);
  const bool folds_row = needs_folding(row, attributes);
  if (folds_row) fold(row, attributes, folded_row_);
  problem_.bind(folds_row ? folded_row_ : row, query.graph(), *measure_.costs, from_query_);
  return query;
}

// False if the pair is too large for it.
bool Cascade::prepare_relaxation(Operand& query, Cost limit) {
  if (!relaxation_fits(problem_, sizeof(int16_t)) || sweep_work(problem_) > kTuning.most_screening_sweep_work)
    return false;
  // Lower costs give a lower bound, and a cost just above the limit refutes as well as any higher one would.
  const Cost small = measure_.costs->small_cost();
  const Cost cap =
      small * std::clamp(limit / small + 1, kTuning.lowest_screening_cap, kTuning.highest_screening_cap);
  const bool is_dear = std::max(problem_.nodes.most_saving(), problem_.edges.most_saving()) > 4 * cap;
  if (is_dear && problem_.nodes.is_listed() && problem_.edges.is_listed()) problem_ = problem_.part_between(0, cap);
  relaxation_.bind(problem_, query.layout());
  order_.plan(*problem_.rows, 0);
  return true;
}

Cost Cascade::relax(int stage) {
  relaxation_.solve(kTuning.screening[stage - kShortRelaxation]);
  return relaxation_.least_cost(kernels<int16_t>().look_ahead(relaxation_.dual(), order_));
}

}  // namespace ged
