#include "core/search/exact_searches.hpp"

#include "core/graph/canonical.hpp"
#include "core/search/first_guesses.hpp"
#include "core/search/rooted_views.hpp"

namespace ged {
namespace {

constexpr int64_t kMostComparedLabels = 1 << 18;
// nauty takes seconds over thousands of nodes that look alike, so from here on quicker tests come first.
constexpr int kManyNodes = 256;
constexpr int kMostViewedDegree = 16;

// Small graphs, and those as sparse and small as most molecules, are searched in less time than nauty needs.
bool is_quickly_searched(const Graph& graph) {
  return graph.node_count() <= 12 || (graph.node_count() <= 64 && 4 * graph.edge_count() < 5 * graph.node_count());
}

// False only if the graphs are not isomorphic, and true only if their distance is 0.
bool are_same(const Problem& problem) {
  const Graph& rows = *problem.rows;
  const Graph& columns = *problem.columns;
  if (rows.node_count() != columns.node_count() || rows.edge_count() != columns.edge_count()) return false;
  if (std::is_eq(compare(rows, columns))) return true;
  if (rows.node_count() >= kManyNodes && std::max(rows.max_degree, columns.max_degree) <= kMostViewedDegree) {
    if (!have_same_views(rows, columns)) return false;
    Progress progress;
    progress.start(problem);
    refine_and_extend(progress);
    if (progress.upper == 0) return true;
  }
  return are_isomorphic(rows, columns);
}

bool is_every_change_above(const LabelCosts& costs, const Dictionary& from, const Dictionary& to, Cost limit) {
  if (int64_t{from.size()} * to.size() > kMostComparedLabels) return false;
  for (int label = 0; label < from.size(); ++label) {
    poll();
    for (int other = 0; other < to.size(); ++other) {
      if (costs.counterpart(label) != other && costs.sub(label, other) <= limit) return false;
    }
  }
  return true;
}

// Attributes and contexts only add to these costs.
bool is_every_label_edit_above(const EditCosts<Cost>& costs, Cost limit) {
  Cost least = std::min({costs.sub, costs.del, costs.ins});
  for (const auto& [name, given] : costs.labels) {
    poll();
    least = std::min({least, given.del.value_or(least), given.ins.value_or(least)});
    for (const auto& [other, sub] : given.sub) least = std::min(least, sub);
  }
  return least > limit;
}

}  // namespace

std::optional<bool> is_within_by_isomorphism(const Problem& problem, const Graph& a, const Graph& b, Cost limit) {
  const Graph& rows = *problem.rows;
  const Graph& columns = *problem.columns;
  if (limit < 0 || a.directed != b.directed || is_quickly_searched(columns)) return std::nullopt;
  const auto [node_del, node_ins] = problem.nodes.cheapest();
  const auto [edge_del, edge_ins] = problem.edges.cheapest();
  if (std::min({node_del, node_ins, edge_del, edge_ins}) <= limit) return std::nullopt;
  if (is_every_change_above(problem.nodes, rows.node_names, columns.node_names, limit) &&
      is_every_change_above(problem.edges, rows.edge_names, columns.edge_names, limit))
    return are_same(problem);

  // Attributes or contexts may differ within the limit, but the graphs without them must still be the same.
  if (!is_every_label_edit_above(problem.costs->nodes(), limit) ||
      !is_every_label_edit_above(problem.costs->edges(), limit))
    return std::nullopt;
  if (are_same(problem)) return true;
  if (a.node_count() != b.node_count()) return false;
  Graph bare_a;
  Graph bare_b;
  fold(a, kNoAttributeNames, bare_a);
  fold(b, kNoAttributeNames, bare_b);
  return are_isomorphic(bare_a, bare_b) ? std::nullopt : std::optional(false);
}

}  // namespace ged
