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
template <class CountDegrees>
int Tallies::most_kept_ends(const Problem& problem, CountDegrees count_degrees) {
  const int highest = std::min(problem.rows->max_degree, problem.columns->max_degree);
  const auto count_nodes = [&](const Graph& graph, std::vector<int>& counts) {
    degrees_.assign(graph.node_count(), 0);
    count_degrees(graph);
    counts.assign(highest + 1, 0);
    for (const int degree : degrees_) ++counts[std::min(highest, degree)];
  };
  count_nodes(*problem.rows, row_degrees_);
  count_nodes(*problem.columns, column_degrees_);
  int kept = 0;
  for (int degree = highest, rows = 0, columns = 0; degree > 0; --degree) {
    rows += row_degrees_[degree];
    columns += column_degrees_[degree];
    kept += std::min(rows, columns);
  }
  return kept;
}

// An arc is kept only in its own direction, so the sources and the targets each limit the arcs too.
Cost Tallies::lower_bound(const Problem& problem) {
  reset(problem);
  int kept_edges = most_kept_ends(problem,
                                  [&](const Graph& graph) {
                                    for (int node = 0; node < graph.node_count(); ++node)
                                      degrees_[node] = graph.degree(node);
                                  }) /
                   2;
  for (const bool of_sources : {true, false}) {
    if (!problem.rows->directed || !problem.columns->directed) break;
    kept_edges = std::min(kept_edges, most_kept_ends(problem, [&](const Graph& graph) {
                            for (const Edge& edge : graph.edges)
                              ++degrees_[edge.descends == of_sources ? edge.high : edge.low];
                          }));
  }
  return std::max<Cost>(0, problem.rebuild_cost - nodes.most_gain() - edges.most_gain(kept_edges));
}

}  // namespace ged
