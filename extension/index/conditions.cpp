#include "extension/index/conditions.hpp"

#include "extension/index/stats.hpp"

namespace pg_ged {

using Direction = ged::Cascade::Direction;

void ScanQuery::load(const GraphQuery& query, Direction direction) {
  cascade_.aim_with_summaries(graph_.load(query.graph),
                              {.costs = &costs_.load(query.costs), .relative = query.relative}, direction);
}

void Conditions::start(IndexScanDesc scan) {
  balls_.clear();
  patterns_.clear();
  filter_.start(scan);
}

void Conditions::add(const Ball& ball) {
  BallCondition& condition = balls_.add();
  condition.center.load(ball.center, ball.from_center ? Direction::from_query : Direction::to_query);
  condition.max_distance = ball.max_distance;
  condition.screens_only = ball.screens_only;
  // ged_within refuses NaN, even if no row gets as far as a search.
  if (!ball.screens_only) ged::kUnitCosts.greatest_within(ball.max_distance);
}

void Conditions::add(const PatternQuery& pattern) {
  search_stats.has_patterns = true;
  PatternCondition& condition = patterns_.add();
  condition.matcher.aim(pattern.pattern, pattern.max_edits);
  condition.screen.aim(condition.matcher.pattern(), pattern.max_edits);
}

bool Conditions::may_hold(PageUse use) const {
  if (use == kNulls) return empty();
  const auto is_large_enough = [&](const auto& pattern) {
    return most_size_of(use) >= pattern->screen.least_size();
  };
  const auto is_too_far = [&](const auto& ball) { return ball->center.bound_for(use) > ball->max_distance; };
  return std::ranges::all_of(patterns_.used(), is_large_enough) && std::ranges::none_of(balls_.used(), is_too_far);
}

bool Conditions::has_patterns(std::string_view graph) {
  if (patterns_.used().empty()) return true;
  const bool has_all =
      std::ranges::all_of(patterns_.used(), [&](const auto& pattern) { return pattern->matcher.is_in(graph); });
  search_stats.lacked_patterns += static_cast<int>(!has_all);
  return has_all;
}

std::optional<int> Conditions::refute(const ged::Graph& graph, int stages) {
  for (const auto& condition : balls_.used()) {
    ged::Screening screening;
    condition->center.cascade().screen(graph, condition->max_distance, stages, screening);
    if (screening.lower > condition->max_distance) return screening.stage;
  }
  return std::nullopt;
}

bool Conditions::hold(ItemPointerData row, ged::PreparedGraph& graph) {
  return filter_.passes(row) && std::ranges::all_of(balls_.used(), [&](const auto& condition) {
           ged::Cascade& cascade = condition->center.cascade();
           if (condition->screens_only) return !cascade.refutes(graph.graph(), condition->max_distance);
           return cascade.search_within(*condition->center.solver_for(graph), graph, condition->max_distance);
         });
}

}  // namespace pg_ged
