#include "gpu/host/graph_packer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace ged::gpu {

GraphHead head_of(const Graph& graph, const ScaledCosts& costs) {
  const bool fits = costs.fits() && graph.is_simple() && !graph.folding && graph.node_count() > 0 &&
                    graph.node_count() <= kMostNodes && count_of(graph.arcs) <= kMostArcs &&
                    graph.max_degree <= kMostDegree && graph.node_names.size() <= kMostNodeLabels &&
                    graph.edge_names.size() <= kMostEdgeLabels;
  if (!fits) return {};
  return {0,
          static_cast<uint16_t>(graph.arcs.size()),
          static_cast<uint8_t>(graph.node_count()),
          static_cast<uint8_t>(graph.max_degree),
          static_cast<uint8_t>(graph.node_names.size()),
          static_cast<uint8_t>(graph.edge_names.size())};
}

void GraphPacker::pack(const Graph& graph, const GraphHead& head, uint32_t* words) {
  if (head.nodes == 0) return;
  for (int node = 0; node < head.nodes; ++node) {
    words[head.first_word + node] =
        PackedNode::of(graph.first_arc[node], graph.degree(node), graph.labels[node]).bits;
  }
  pack_lists(graph, words + head.first_list());
  std::ranges::transform(graph.arcs, words + head.first_arc(),
                         [](const Arc& arc) { return PackedArc::of(arc.reverse, arc.to, arc.label).bits; });
  for (int label = 0; label < head.node_labels; ++label) {
    words[head.first_node_key() + label] = costs_.nodes().key_of(graph.node_names[label]);
  }
  for (int label = 0; label < head.edge_labels; ++label) {
    words[head.first_edge_key() + label] = costs_.edges().key_of(graph.edge_names[label]);
  }
}

// Greedily and breadth first, which needs a third colour only for odd rings.
void GraphPacker::colour(const Graph& graph) {
  colours_.assign(graph.node_count(), kNone);
  for (const int node : breadth_first_.order_of(graph)) {
    uint32_t taken = 0;
    for (const Arc& arc : graph.arcs_of(node)) taken |= 1U << (colours_[arc.to] + 1);
    colours_[node] = std::countr_one(taken >> 1);
  }
}

void GraphPacker::pack_lists(const Graph& graph, uint32_t* lists) {
  colour(graph);
  constexpr int kDegrees = 6;
  const auto group_of = [&](int node) {
    return colours_[node] * kDegrees + std::min(graph.degree(node), kDegrees - 1);
  };
  std::array<uint8_t, (kMostDegree + 1) * kDegrees + 1> starts{};
  for (int node = 0; node < graph.node_count(); ++node) ++starts[group_of(node) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::array<uint8_t, kMostNodes> by_colour;
  for (int node = 0; node < graph.node_count(); ++node) by_colour[starts[group_of(node)]++] = node;

  twins_.find(graph);
  std::array<uint8_t, kMostNodes> lower_twin;
  lower_twin.fill(kNoNode);
  for (int i = 0; i < graph.node_count(); ++i) {
    if (twins_.next[i] != kNone) lower_twin[twins_.next[i]] = i;
    const int colour_end = starts[std::min(i, kMostDegree) * kDegrees + kDegrees - 1];
    lists[i] = PackedLists::of(by_colour[i], colour_end, lower_twin[i]).bits;
  }
}

}  // namespace ged::gpu
