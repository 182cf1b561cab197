#include "core/containment/distance_problem.hpp"

#include "core/graph/builder.hpp"

namespace ged {
namespace {

// Costs apply to both graphs alike, but a wildcard is one only in the pattern. So labels are replaced: by their
// numbers in the pattern, and those that it lacks by one more number.
std::vector<std::string> numbered(const Dictionary& names, const Dictionary& in_pattern) {
  std::vector<std::string> numbers(names.size());
  for (int label = 0; label < names.size(); ++label) {
    poll();
    const int own = in_pattern.find(names[label]);
    numbers[label] = std::to_string(own == kNone ? in_pattern.size() : own);
  }
  return numbers;
}

Graph relabelled(const Graph& graph, const Pattern& pattern) {
  const auto nodes = numbered(graph.node_names, pattern.graph().node_names);
  const auto edges = numbered(graph.edge_names, pattern.graph().edge_names);
  GraphBuilder builder(graph.directed);
  for (const int label : graph.labels) builder.add_node(nodes[label]);
  for (const Edge& edge : graph.edges) builder.add_edge(edge.source(), edge.target(), edges[edge.label]);
  return builder.finish();
}

EditCosts<double> containment_costs(int labels, int wildcard) {
  EditCosts<double> costs{.ins = 0, .labels = {}};
  for (int label = 0; wildcard != kNone && label <= labels; ++label) {
    poll();
    if (label == wildcard) continue;
    costs.labels[std::to_string(wildcard)].sub[std::to_string(label)] = 0;
    costs.labels[std::to_string(label)].sub[std::to_string(wildcard)] = 0;
  }
  return costs;
}

}  // namespace

DistanceProblem::DistanceProblem(const Pattern& pattern)
    : pattern_(pattern),
      costs_(containment_costs(pattern.graph().node_names.size(), pattern.any_node()),
             containment_costs(pattern.graph().edge_names.size(), pattern.any_edge())),
      has_wildcards_(pattern.any_node() != kNone || pattern.any_edge() != kNone),
      from_(has_wildcards_ ? relabelled(pattern.graph(), pattern) : pattern.graph()) {}

void DistanceProblem::load(std::string_view encoded) {
  if (has_wildcards_) decode(encoded, decoded_);
  to_.load(has_wildcards_ ? encode(relabelled(decoded_, pattern_)) : encoded);
}

}  // namespace ged
