#include "engine/training/network/graph_sample.hpp"

#include <set>

#include "core/graph/builder.hpp"
#include "core/mata/features.hpp"
#include "core/random.hpp"
#include "core/search/operand.hpp"

namespace ged::mata {
namespace {

size_t memory_of(const Graph& graph) {
  return graph.node_names.packed().size() + graph.edge_names.packed().size() +
         2 * sizeof(int) * graph.labels.size() + (sizeof(Edge) + 2 * sizeof(Arc)) * graph.edges.size();
}

// The subgraph on the first nodes that a breadth-first search reaches. It goes on in the next component.
Graph neighbourhood(const Graph& graph, int start, int size) {
  std::vector<int> nodes;
  Mapping places(graph.node_count(), kNone);
  const auto reach = [&](int node) {
    if (places[node] != kNone || count_of(nodes) == size) return;
    places[node] = count_of(nodes);
    nodes.push_back(node);
  };
  GraphBuilder builder(graph.directed);
  for (int place = 0; place < size; ++place) {
    while (place == count_of(nodes)) reach(start++ % graph.node_count());
    builder.add_node(graph.name_of(nodes[place]));
    for (const Arc& arc : graph.arcs_of(nodes[place])) reach(arc.to);
  }
  for (const Edge& edge : graph.edges) {
    if (places[edge.low] == kNone || places[edge.high] == kNone) continue;
    builder.add_edge(places[edge.source()], places[edge.target()], graph.edge_names[edge.label]);
  }
  return builder.finish();
}

}  // namespace

void GraphSample::add(std::string_view encoded) {
  ++seen_;
  const uint64_t key = mix(hash_text(encoded) ^ mix(seed_));
  if (key >= least_dropped_ || kept_.contains(key) || decode_size(encoded).nodes == 0) return;
  Graph graph;
  decode(encoded, graph);
  graph = stripped(graph);
  if (graph.node_count() > kMostNodes)
    graph = neighbourhood(graph, Random(key).below(graph.node_count()), kMostNodes);
  bytes_ += memory_of(graph);
  kept_.emplace(key, std::move(graph));
  while (kept_.size() > kMostGraphs || bytes_ > kMostBytes) {
    const auto last = kept_.extract(std::prev(kept_.end()));
    bytes_ -= memory_of(last.mapped());
    least_dropped_ = last.key();
  }
}

std::vector<Graph> GraphSample::finish() {
  std::vector<Graph> graphs;
  std::set<Profile> profiles;
  InvariantOrder workspace;
  for (; !kept_.empty(); kept_.erase(kept_.begin())) {
    PreparedGraph prepared(kept_.begin()->second);
    const Graph& ordered = prepared.ordered(workspace).graph();
    if (profiles.insert(profile_of(ordered)).second) graphs.push_back(ordered);
  }
  return graphs;
}

}  // namespace ged::mata
