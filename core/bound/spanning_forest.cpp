#include "core/bound/spanning_forest.hpp"

#include <algorithm>

namespace ged {
namespace {

// Of an arc's two folded labels, the one at its source is the lower. An undirected edge leaves both of its ends.
bool leaves_its_node(const Graph& graph, const Arc& arc) { return graph.unoriented(arc.label) == arc.label; }

}  // namespace

void SpanningForest::reach(int node, int from) {
  if (place_of[node] != kNone) return;
  place_of[node] = count_of(order);
  order.push_back(node);
  parent.push_back(from);
}

// An edge to a node that is joined to much of the graph says little, so it is taken only if no other will do.
void SpanningForest::spread(const Graph& graph, int place, bool is_along) {
  constexpr int kLeastHubDegree = 13;
  const bool is_hub = graph.degree(order[place]) >= std::max(kLeastHubDegree, graph.node_count() / 4);
  for (const Arc& arc : graph.arcs_of(order[place])) {
    if (leaves_its_node(graph, arc) != is_along) continue;
    if (is_hub && graph.degree(arc.to) > 1) {
      put_off_.emplace_back(arc.to, place);
    } else {
      reach(arc.to, place);
    }
  }
}

// Breadth first from the sources, and along the arcs for as long as that reaches new nodes: a child then cannot
// take the edge by which its parent came.
void SpanningForest::plant(const Graph& graph) {
  const int count = graph.node_count();
  order.clear();
  parent.clear();
  put_off_.clear();
  place_of.assign(count, kNone);
  const auto is_source = [&](int node) {
    return std::ranges::all_of(graph.arcs_of(node), [&](const Arc& arc) { return leaves_its_node(graph, arc); });
  };
  for (int along = 0, against = 0, root = 0; count_of(order) < count;) {
    if (along < count_of(order)) {
      spread(graph, along++, true);
    } else if (against < count_of(order)) {
      spread(graph, against++, false);
    } else if (!put_off_.empty()) {
      reach(put_off_.back().first, put_off_.back().second);
      put_off_.pop_back();
    } else {
      // Once the sources are used up, a second pass takes any node.
      if (root >= count || is_source(root)) reach(root < count ? root : root - count, kNone);
      ++root;
    }
  }
  size.assign(count, 1);
  for (int place = count - 1; place >= 0; --place) {
    if (parent[place] != kNone) size[parent[place]] += size[place];
  }
}

}  // namespace ged
