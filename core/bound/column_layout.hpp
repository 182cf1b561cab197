#pragma once

#include "core/graph/graph.hpp"
#include "core/simd/block.hpp"

namespace ged {

// A graph laid out in lanes. Its edges are coloured so that no two at a node share a colour, or slot:
// a slot then pairs up lanes, and one permutation moves values across all of its edges.
struct ColumnLayout {
  int slots = 0;
  int blocks = 0;
  std::vector<IndexBlock> partner;      // [slot][block]; the node itself where the slot is empty
  std::vector<IndexBlock> edge_labels;  // [slot][block]; the number of labels where the slot is empty
  std::vector<IndexBlock> node_labels;  // [block]; the number of labels beyond the last node

  static constexpr int kLeastSlots = 3;
  static constexpr int kMostEdgeLabels = INT16_MAX;

  void build(const Graph& graph);

 private:
  int16_t& partner_of(int slot, int node) { return lanes_of(partner.data())[slot * blocks * kLanes + node]; }
  bool is_empty(int slot, int node) { return partner_of(slot, node) == node; }
  void add_slot();
  int make_room(int u, int v);
  bool swap_along_path(int start, int avoid, int slot, int other_slot);
};

}  // namespace ged
