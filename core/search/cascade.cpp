#include "core/search/cascade.hpp"

#include "core/simd/kernels.hpp"

namespace ged {
namespace {

static_assert(std::size(kTuning.screening) + 1 == Cascade::kStages);

// Beyond this a sweep costs more than the searches that it might spare.
constexpr int64_t kMostScreeningWork = 200'000;
// In small costs. A relaxation is blunted by dear costs, and weakened by a cap that is soon paid.
constexpr Cost kLowestCap = 8;
constexpr Cost kHighestCap = 16;

}  // namespace

void Cascade::aim(PreparedGraph& query, const Measure& measure, Direction direction) {
  query_ = &query;
  measure_ = measure;
  from_query_ = direction == Direction::from_query;
  contexts_.build(query.graph(), *measure.costs);
  trees_.aim(query.graph(), *measure.costs, !from_query_);
}

void Cascade::aim_with_summaries(PreparedGraph& query, const Measure& measure, Direction direction) {
  aim(query, measure, direction);
  summaries_.build(query.graph(), *measure.costs, !from_query_);
  sketch_ = Sketch::of(query.graph());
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
  if (const auto lower = screening.stage == 0 && !needs_labels ? trees_.lower_bound(row) : std::nullopt) {
    const auto [nodes, edges] = measure_.relative ? decode_size(row) : GraphSize{};
    screening = {std::max(screening.lower, measure_.value_of(*lower, nodes + edges + size_of(query_->graph()))), 1};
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
  // Where this is enough, the rest of the stage waits for a higher limit.
  screening.lower = std::max(screening.lower, measure_.value_of(of_contexts.lower, rebuild));
  if (!is_open()) return;
  const auto finish_stage = [&](Cost lower) {
    screening = {std::max(screening.lower, measure_.value_of(std::max<Cost>(0, lower), rebuild)),
                 screening.stage + 1};
  };

  const std::optional<Cost> by_forest = screening.stage == 0 ? trees_.lower_bound(row) : std::nullopt;
  if (by_forest) finish_stage(*by_forest + of_contexts.lower);
  if (!is_open()) return;
  // The bounds so far hold for graphs as they were given, whatever their directions, loops and attributes.
  const AttributeNames& attributes = measure_.costs->attributes();
  Operand& query = query_->given(attributes);
  const bool folds_row = needs_folding(row, attributes);
  if (folds_row) fold(row, attributes, folded_row_);
  problem_.bind(folds_row ? folded_row_ : row, query.graph(), *measure_.costs, from_query_);
  if (screening.stage == 0) finish_stage(tallies_.lower_bound(problem_));
  if (!is_open()) return;

  if (!relaxation_fits(problem_, sizeof(int16_t)) || sweep_work(problem_) > kMostScreeningWork) {
    screening.stage = stages;
    return;
  }
  cap_dear_costs(measure_.greatest_cost(std::max(limit, 0.0), rebuild));
  relaxation_.bind(problem_, query.layout());
  order_.plan(*problem_.rows, 0);
  while (is_open()) {
    relaxation_.solve(kTuning.screening[screening.stage - 1]);
    finish_stage(relaxation_.least_cost(kernels<int16_t>().look_ahead(relaxation_.dual(), order_)));
  }
}

// Lower costs give a lower bound, and a cost just above the limit refutes as well as any higher one would.
void Cascade::cap_dear_costs(Cost limit) {
  const Cost small = measure_.costs->small_cost();
  const Cost cap = small * std::clamp(limit / small + 1, kLowestCap, kHighestCap);
  const bool is_dear = std::max(problem_.nodes.most_saving(), problem_.edges.most_saving()) > 4 * cap;
  if (is_dear && problem_.nodes.is_listed() && problem_.edges.is_listed()) problem_ = problem_.part_between(0, cap);
}

bool Cascade::search_within(Solver& solver, PreparedGraph& row, double limit) {
  const Cost most = measure_.greatest_cost(limit, rebuild_cost(row.graph()));
  return most >= 0 &&
         solver.within(from_query_ ? *query_ : row, from_query_ ? row : *query_, *measure_.costs, most);
}

std::optional<double> Cascade::solve_up_to(Solver& solver, PreparedGraph& row, double limit) {
  PreparedGraph& from = from_query_ ? *query_ : row;
  PreparedGraph& to = from_query_ ? row : *query_;
  const Cost rebuild = rebuild_cost(row.graph());
  const Cost most = measure_.greatest_cost(limit, rebuild);
  if (most < 0) return std::nullopt;
  const std::optional<Cost> cost = measure_.method == Method::exact
                                       ? solver.exact_up_to(from, to, *measure_.costs, most)
                                       : solver.solve(from, to, measure_).upper;
  return cost && *cost <= most ? std::optional(measure_.value_of(*cost, rebuild)) : std::nullopt;
}

}  // namespace ged
