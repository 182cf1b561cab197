#include "extension/index/conditions.hpp"

namespace pg_ged {

using Direction = ged::Cascade::Direction;

void ScanQuery::load(const GraphQuery& query, Direction direction) {
  cascade_.aim_with_summaries(graph_.load(query.graph),
                              {.costs = &costs_.load(query.costs), .relative = query.relative}, direction);
}

void Conditions::start(IndexScanDesc scan) {
  count_ = 0;
  filter_.start(scan);
}

void Conditions::add(const Ball& ball) {
  if (count_ == all_.size()) all_.push_back(std::make_unique<Condition>());
  Condition& condition = *all_[count_++];
  condition.center.load(ball.center, ball.from_center ? Direction::from_query : Direction::to_query);
  condition.max_distance = ball.max_distance;
  condition.screens_only = ball.screens_only;
  // ged_within refuses NaN, even if no row gets as far as a search.
  if (!ball.screens_only) ged::kUnitCosts.greatest_within(ball.max_distance);
}

std::optional<int> Conditions::refute(const ged::Graph& graph, int stages) {
  for (const auto& condition : std::span(all_.data(), count_)) {
    ged::Screening screening;
    condition->center.cascade().screen(graph, condition->max_distance, stages, screening);
    if (screening.lower > condition->max_distance) return screening.stage;
  }
  return std::nullopt;
}

bool Conditions::hold(ItemPointerData row, ged::PreparedGraph& graph) {
  return filter_.passes(row) && std::ranges::all_of(std::span(all_.data(), count_), [&](const auto& condition) {
           ged::Cascade& cascade = condition->center.cascade();
           if (condition->screens_only) return !cascade.refutes(graph.graph(), condition->max_distance);
           return cascade.search_within(*condition->center.solver_for(graph), graph, condition->max_distance);
         });
}

}  // namespace pg_ged
