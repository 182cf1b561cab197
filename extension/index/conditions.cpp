#include "extension/index/conditions.hpp"

namespace pg_ged {

void Query::load(std::string_view bytes) {
  const ged::Graph& loaded = argument_.load(bytes).graph();
  signature_ = ged::Signature::of(loaded);
  sketch_ = ged::Sketch::of(loaded);
  size_ = loaded.node_count() + loaded.edge_count();
}

void Conditions::add(const Ball& ball) {
  if (count_ == all_.size()) all_.push_back(std::make_unique<Condition>());
  Condition& condition = *all_[count_];
  condition.center.load(ball.center);
  const ged::CostModel& costs = condition.costs.load(ball.costs);
  condition.limit = costs.greatest_within(ball.max_distance);
  condition.most_edits = condition.limit < 0          ? -1
                         : costs.cheapest_edit() == 0 ? ged::kInfiniteCost
                                                      : condition.limit / costs.cheapest_edit();
  condition.from_center = ball.from_center;
  ++count_;
}

std::optional<int> Conditions::refute(ged::PreparedGraph& row, int stages) {
  for (const auto& condition : std::span(all_.data(), count_)) {
    ged::Screening screening;
    const SolverLease solver(row.graph(), condition->center.prepared().graph());
    solver->screen(condition->with(row), condition->limit, stages, screening);
    if (screening.lower > condition->limit) return screening.stage;
  }
  return std::nullopt;
}

bool Conditions::hold(ged::PreparedGraph& row) {
  return std::ranges::all_of(std::span(all_.data(), count_), [&](const auto& condition) {
    const SolverLease solver(row.graph(), condition->center.prepared().graph());
    return solver->search_within(condition->with(row), condition->limit);
  });
}

}  // namespace pg_ged
