#pragma once

#include "core/simd/block.hpp"

namespace ged {

// A spanning forest of the rows, to be mapped into columns that have prices. It is what the tree kernel sees.
template <class Lane>
struct PricedForest {
  static constexpr int kMostDegree = 12;

  // A row comes after its parent. Gains of edges are [slot][block], and 0 in an empty slot.
  struct Row {
    const Block<Lane>* node_gain;  // [block]
    const Block<Lane>* edge_gain;  // of the edge to its parent; null for a root
    int offer_count;
    int family;                                  // not read by the kernel
    const Block<Lane>* offers[kMostDegree + 1];  // those of its children, and half the gain of each other edge
  };
  struct PricesByKind {
    const IndexBlock* kinds;  // of each lane
    const Block<Lane>* table;
    int blocks;
  };

  const Row* rows;
  int row_count;
  int slots;
  int blocks;
  const IndexBlock* partner;  // [slot][block]
  // A column's price is that of its node, and those of its edges' ends.
  PricesByKind node_prices;
  PricesByKind edge_end_prices;
  Block<Lane>* offers;  // [row][slot][block], with room for two more rows
};

}  // namespace ged
