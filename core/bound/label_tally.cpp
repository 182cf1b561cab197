#include "core/bound/label_tally.hpp"

namespace ged {

void LabelTally::reset(const LabelCosts& costs, int column_labels) {
  costs_ = &costs;
  surplus_.assign(column_labels, 0);
  rebuild_cost_ = 0;
  rows_ = columns_ = shared_ = 0;
}

void Tallies::reset(const Problem& problem) {
  nodes.reset(problem.nodes, problem.columns->node_names.size());
  edges.reset(problem.edges, problem.columns->edge_names.size());
  for (const int label : problem.rows->labels) nodes.count_row(label, 1);
  for (const int label : problem.columns->labels) nodes.count_column(label, 1);
  for (const Edge& edge : problem.rows->edges) edges.count_row(problem.rows->unoriented(edge.label), 1);
  for (const Edge& edge : problem.columns->edges) edges.count_column(problem.columns->unoriented(edge.label), 1);
}

// A pair of nodes keeps at most the smaller of its degrees, and pairing by sorted degree keeps the most:
// for each d, as many pairs reach degree d as the graph with fewer such nodes has.
Cost Tallies::lower_bound(const Problem& problem) {
  reset(problem);
  const int highest = std::min(problem.rows->max_degree, problem.columns->max_degree);
  const auto count_degrees = [&](const Graph& graph, std::vector<int>& counts) {
    counts.assign(highest + 1, 0);
    for (int node = 0; node < graph.node_count(); ++node) ++counts[std::min(highest, graph.degree(node))];
  };
  count_degrees(*problem.rows, row_degrees_);
  count_degrees(*problem.columns, column_degrees_);
  int kept_arcs = 0;
  for (int degree = highest, rows = 0, columns = 0; degree > 0; --degree) {
    rows += row_degrees_[degree];
    columns += column_degrees_[degree];
    kept_arcs += std::min(rows, columns);
  }
  return std::max<Cost>(0, problem.rebuild_cost - nodes.most_gain() - edges.most_gain(kept_arcs / 2));
}

}  // namespace ged
