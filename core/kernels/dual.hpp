#pragma once

#include <cstddef>

#include "core/graph/graph.hpp"
#include "core/simd/block.hpp"

// The dual of the linear relaxation of GED, as the kernels see it. docs/algorithms.md derives it.
//
// A pair (row i, column k) pays a price for each edge at i and for each edge at k. Suppose that
//   1. matching two edges gains no more than the four prices that their two end pairs pay for them, and
//   2. a pair's profit, its node gain plus its prices, is at most row price i + column price k.
// Then no mapping gains more than the sum of all row and column prices.
namespace ged {

// Consecutive runs of blocks. Lanes are columns, except for the row prices.
template <class Lane>
struct Prices {
  Block<Lane>* arc;     // [row arc][block]
  Block<Lane>* slot;    // [row][slot][block]: for the column's edge in that slot
  Block<Lane>* column;  // [block]
  Block<Lane>* row;     // one lane for each row
  Block<Lane>* profit;  // [row][block]
};

template <class Lane>
struct Dual {
  const Graph* graph;  // the rows
  const int* sweep_order;
  int rows;
  int slots;
  int blocks;

  const IndexBlock* partner;     // [slot][block]: the far end of the column's edge
  const Block<Lane>* edge_gain;  // [row edge label][slot][block]; -ceiling in an empty slot
  Block<Lane>* node_gain;        // [row][block]; forbidden() where the pair is ruled out
  Block<Lane>* row_floor;        // one lane for each row: 0 if it may stay unmapped, or else -ceiling

  Lane price_cap;  // the greatest edge gain: no price needs to be higher
  Lane ceiling;    // no profit is higher, and five times this fits a lane

  Prices<Lane> smooth;     // the running iterate
  Prices<Lane> previous;   // the one before, for momentum
  Prices<Lane> certified;  // satisfies 1 and 2
  Prices<Lane> guide;      // the same, arranged for one beam; it has no profits
  Block<Lane>* scratch;    // [1 + max row degree * slots][block]

  // What some labels cost above the cheapest to delete or insert. A descent starts with that much already priced
  // in, so that it has only to work on the scale of the cheapest. Null if all labels cost the same.
  const Lane* arc_premium;            // [row edge label]
  const Block<Lane>* slot_premium;    // [slot][block]
  const Block<Lane>* column_premium;  // [block]
  Lane plain_edge_gain;               // between edges without a premium

  Lane forbidden() const { return static_cast<Lane>(-2 * ceiling); }
};

// A run of sweeps. Everything but their number is in 1/1024.
struct Schedule {
  int sweeps;
  int first_heat;       // the width of the smooth maximum, as a part of the typical gain
  int cooling;          // its factor from one sweep to the next
  int momentum;         // the part of an edge price's last move that is repeated
  int column_momentum;  // the same for column prices
  int overshoot;        // how far past its target a column price moves
  int bias;             // added to a pair's margin, as a part of the heat
  int column_bias;      // added to a column price's target, likewise
  // For a run from fresh prices, as parts of the greatest edge gain.
  int first_arc_price = 0;
  int first_slot_price = 0;
};

}  // namespace ged
