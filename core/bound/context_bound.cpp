#include "core/bound/context_bound.hpp"

#include "core/cost/problem.hpp"

namespace ged {

void ContextBound::build(const Graph& query, const CostModel& costs) {
  contexts_.clear();
  query_weight_ = 0;
  if (!costs.attributes().has_contexts()) return;
  typer_.start(query);
  const auto add = [&](std::span<const Context> contexts, const TypeWeights& weights) {
    for (size_t i = 0; i < contexts.size(); ++i) {
      InContext& in = contexts_.emplace_back(InContext{&contexts[i], &weights[i], {}, {}});
      const std::span<const Type> types = typer_.types_in(contexts[i]);
      in.counts.reset(2 * types.size());
      for (const Type type : types) {
        query_weight_ += weights[i][type];
        if (Count& count = in.counts.put(type); ++count.in_query == 1) in.of_query.push_back(&count);
      }
    }
  };
  add(costs.attributes().node_contexts, costs.node_types());
  add(costs.attributes().edge_contexts, costs.edge_types());
}

ContextBound::Result ContextBound::compare(const Graph& row) {
  if (contexts_.empty()) return {};
  typer_.start(row);
  Cost total = query_weight_;
  Cost matched = 0;
  for (InContext& in : contexts_) {
    for (Count* count : in.of_query) count->unmatched = count->in_query;
    for (const Type type : typer_.types_in(*in.context)) {
      const Cost weight = (*in.weights)[type];
      int& unmatched = in.counts.place_of(type).value.unmatched;
      const int matches = static_cast<int>(unmatched > 0);
      unmatched -= matches;
      matched += matches * weight;
      total += weight;
    }
  }
  return {total - 2 * matched, total};
}

Cost rebuild_cost(const Graph& a, const Graph& b, const CostModel& costs) {
  Problem problem;
  problem.bind(a, b, costs);
  ContextBound contexts;
  contexts.build(a, costs);
  return problem.rebuild_cost + contexts.compare(b).rebuild_cost;
}

}  // namespace ged
