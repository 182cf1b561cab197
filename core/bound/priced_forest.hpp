#pragma once

#include "core/bound/column_layout.hpp"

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
    const Block<Lane>* offers[kMostDegree + 1];  // those of its children, and half the gain of each other edge
  };
  // By label, with a last entry of 0 for none.
  struct LabelPrices {
    const Block<Lane>* table;
    int blocks;
  };

  const Row* rows;
  int row_count;
  int slots;
  int blocks;
  const ColumnLayout* layout;
  // A column's price is that of its label, and those of its edges' labels.
  LabelPrices node_prices;
  LabelPrices edge_end_prices;
  Block<Lane>* offers;  // [row][slot][block], with room for two more rows
};

}  // namespace ged
