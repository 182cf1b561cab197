#pragma once

#include "core/simd/block.hpp"

namespace ged {

// A spanning forest of the rows, to be mapped into columns that have prices. It is what the tree kernel sees.
template <class Lane>
struct PricedForest {
  static constexpr int kMostSlots = 6;
  static constexpr int kMostDegree = 8;

  // A row comes after its parent. Gains of edges are [slot][block], and 0 in an empty slot.
  struct Row {
    const Block<Lane>* node_gain;                // [block]
    const Block<Lane>* edge_gain;                // of the edge to its parent; null for a root
    const Block<Lane>* offers[kMostDegree + 1];  // those of its children, and half the gain of each other edge
    int offer_count;
  };

  const Row* rows;
  int row_count;
  int slots;
  int blocks;
  const IndexBlock* partner;  // [slot][block]
  const Block<Lane>* price;   // [block]
  Block<Lane>* offers;        // [row][slot][block], with room for one more row
};

}  // namespace ged
