#include "core/graph/twins.hpp"

#include "core/interrupt.hpp"
#include "core/random.hpp"

namespace ged {
namespace {

uint64_t arc_hash(int to, int label) { return mix(static_cast<uint64_t>(label) * kMaxNodes + to); }

bool are_twins(const Graph& graph, int u, int v) {
  if (graph.labels[u] != graph.labels[v] || graph.degree(u) != graph.degree(v)) return false;
  const auto others = graph.arcs_of(v);
  auto other = others.begin();
  for (const Arc& arc : graph.arcs_of(u)) {
    if (arc.to == v && graph.mirror_of(arc.label) != arc.label) return false;
    if (arc.to == v) continue;
    if (other->to == u) ++other;
    if (arc.to != other->to || arc.label != other->label) return false;
    ++other;
  }
  return true;
}

}  // namespace

void Twins::find(const Graph& graph) {
  const int nodes = graph.node_count();
  first.resize(nodes);
  next.assign(nodes, kNone);
  last_.resize(nodes);
  surroundings_.assign(nodes, 0);
  for (const Edge& edge : graph.edges) {
    surroundings_[edge.low] += arc_hash(edge.high, edge.label);
    surroundings_[edge.high] += arc_hash(edge.low, graph.mirror_of(edge.label));
  }
  const auto earlier_twin = [&](int node) {
    // Twins that are not joined have equal surroundings; joined ones do once their own edge is left out.
    for (int other = 0; other < node; ++other) {
      if (surroundings_[other] == surroundings_[node] && are_twins(graph, other, node)) return other;
    }
    for (const Arc& arc : graph.arcs_of(node)) {
      if (arc.to < node && graph.degree(arc.to) == graph.degree(node) &&
          surroundings_[arc.to] - arc_hash(node, arc.label) == surroundings_[node] - arc_hash(arc.to, arc.label) &&
          are_twins(graph, arc.to, node)) {
        return arc.to;
      }
    }
    return node;
  };
  for (int node = 0; node < nodes; ++node) {
    poll();
    const int head = first[node] = earlier_twin(node);
    if (head != node) next[last_[head]] = node;
    last_[head] = node;
  }
}

}  // namespace ged
