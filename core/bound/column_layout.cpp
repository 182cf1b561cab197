#include "core/bound/column_layout.hpp"

#include <algorithm>
#include <numeric>

#include "core/interrupt.hpp"

namespace ged {

void ColumnLayout::add_slot() {
  partner.resize(partner.size() + blocks);
  int16_t* lanes = &partner_of(slots++, 0);
  std::iota(lanes, lanes + blocks * kLanes, int16_t{0});
}

// Frees `slot` at `start` by exchanging two slots along the path that alternates between them (a Kempe
// chain), unless that path ends at `avoid`. `other_slot` is empty at `start`.
bool ColumnLayout::swap_along_path(int start, int avoid, int slot, int other_slot) {
  int end = start;
  for (int along = slot; !is_empty(along, end); along ^= slot ^ other_slot) end = partner_of(along, end);
  if (end == avoid) return false;
  for (int node = start, along = slot;; along ^= slot ^ other_slot) {
    const int next = partner_of(along, node);
    std::swap(partner_of(slot, node), partner_of(other_slot, node));
    if (node == end) return true;
    node = next;
  }
}

// Returns a slot that is empty at both nodes.
int ColumnLayout::make_room(int u, int v) {
  for (int slot = 0; slot < slots; ++slot) {
    if (is_empty(slot, u) && is_empty(slot, v)) return slot;
  }
  for (int slot = 0; slot < slots; ++slot) {
    for (int other = 0; is_empty(slot, u) && other < slots; ++other) {
      if (is_empty(other, v) && swap_along_path(v, u, slot, other)) return slot;
    }
  }
  add_slot();
  return slots - 1;
}

void ColumnLayout::build(const Graph& graph) {
  blocks = blocks_for(graph.node_count());
  slots = 0;
  partner.clear();
  while (slots < std::max(kLeastSlots, graph.max_degree)) add_slot();
  for (const Edge& edge : graph.edges) {
    poll();
    const int slot = make_room(edge.low, edge.high);
    partner_of(slot, edge.low) = static_cast<int16_t>(edge.high);
    partner_of(slot, edge.high) = static_cast<int16_t>(edge.low);
  }

  const int lanes = blocks * kLanes;
  node_labels.resize(blocks);
  std::fill_n(lanes_of(node_labels.data()), lanes, graph.node_names.size());
  std::ranges::copy(graph.labels, lanes_of(node_labels.data()));
  edge_labels.resize(partner.size());
  int16_t* labels = lanes_of(edge_labels.data());
  std::fill_n(labels, slots * lanes, graph.edge_names.size());
  for (const Edge& edge : graph.edges) {
    int slot = 0;
    // Two opposite arcs have a slot each.
    while (partner_of(slot, edge.low) != edge.high || labels[slot * lanes + edge.low] != graph.edge_names.size())
      ++slot;
    labels[slot * lanes + edge.low] = static_cast<int16_t>(edge.label);
    labels[slot * lanes + edge.high] = static_cast<int16_t>(graph.mirror_of(edge.label));
  }
}

}  // namespace ged
