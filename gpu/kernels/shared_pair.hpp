#pragma once

#include "gpu/kernels/batch.hpp"

namespace ged::gpu {

inline constexpr int kRuledOut = INT16_MIN;  // as a pair's gain
// As an edge's label. It gains kRuledOut with every other.
inline constexpr int kNoEdge = kMostEdgeLabels;

// The start of a team's shared memory. Fixed sizes make these addresses constants.
template <class Team>
struct alignas(16) PairMemory {
  template <class T, int Count>
  using Array = SharedArray<Team, T, Count>;

  Array<PackedNode, kMostNodes> rows, columns;
  Array<PackedArc, kMostArcs> row_arcs, column_arcs;
  Array<uint8_t, kMostNodes> by_colour;
  Array<uint8_t, kMostDegree + 1> colour_end;
  Array<int16_t, kMostNodeLabels * kMostNodeLabels> label_gain;
  Array<int16_t, (kNoEdge + 1) * (kNoEdge + 1)> edge_gain;
  Var<Team, int> most_edge_gain, most_node_gain, least_node_gain;

  Array<int, kMostNodes> row_price, column_price, certified_row_price, certified_column_price;
  Array<int16_t, kMostNodes> previous_column_price;
  Var<Team, int> bound;
};

// The sizes of the arrays that depend on the pair.
struct PairShape {
  int rows;
  int columns;
  int row_arcs;
  int column_arcs;  // at least 1, so that a padding arc has a price to read

  GED_ANYWHERE explicit PairShape(const PosedPair& pair)
      : rows(pair.rows.nodes),
        columns(pair.columns.nodes),
        row_arcs(pair.rows.arcs),
        column_arcs(greater(1, pair.columns.arcs)) {}

  // An odd number of words, so that threads that each walk a row use different banks.
  GED_ANYWHERE int stride() const { return 2 * ((columns + 1) / 2 | 1); }
  GED_ANYWHERE int cells() const { return rows * stride(); }
  GED_ANYWHERE int prices() const { return (row_arcs * columns + rows * column_arcs + 3) / 4 * 4; }
  // A 16-bit number for each cell and each price. One such half lasts, and one is needed only during a descent.
  GED_ANYWHERE int half_bytes() const { return aligned(2 * (cells() + prices())); }
  GED_ANYWHERE int relaxation_bytes() const {
    return static_cast<int>(sizeof(PairMemory<AnyTeam>)) + 2 * half_bytes();
  }
};

// A pair of graphs, their gains and their edge prices, in shared memory.
template <class Team>
class SharedPair : public PairShape {
 public:
  // The lasting half goes at `offset`.
  GED_KERNEL SharedPair(const Team& team, const PosedPair& pair, int offset)
      : PairShape(pair),
        memory(*reinterpret_cast<PairMemory<Team>*>(team.shared())),
        gains(shared_run<int16_t>(team, offset + 2 * prices(), cells())),
        edge_prices(shared_run<int16_t>(team, offset, prices())),
        has_wide_columns(pair.columns.max_degree > 3),
        team_(team),
        by_columns_(columns) {}

  GED_KERNEL void load(const PosedPair& pair, const Launch& launch, unsigned char* device) {
    const auto words = launch.words.in(team_, device);
    team_.each(rows, [&](int i) {
      memory.rows[i] = PackedNode{words[pair.rows.first_word + i]};
      const PackedLists lists{words[pair.rows.first_list() + i]};
      memory.by_colour[i] = lists.by_colour();
      if (i <= kMostDegree) memory.colour_end[i] = lists.colour_end();
      if (i > 0) return;
      memory.most_edge_gain = 0;
      memory.most_node_gain = 0;
      memory.least_node_gain = kGainCeiling;
    });
    team_.each(columns, [&](int k) { memory.columns[k] = PackedNode{words[pair.columns.first_word + k]}; });
    team_.each(row_arcs, [&](int a) { memory.row_arcs[a] = PackedArc{words[pair.rows.first_arc() + a]}; });
    team_.each(pair.columns.arcs,
               [&](int a) { memory.column_arcs[a] = PackedArc{words[pair.columns.first_arc() + a]}; });
    team_.sync();
    load_gains(pair, launch, device);
    team_.sync();
    price_cap = memory.most_edge_gain;
    const int least = memory.least_node_gain;
    typical_gain = greater(price_cap, (memory.most_node_gain - greater(0, least)) / 3);
    // While no pair loses, some best mapping covers all rows, so their prices may be negative.
    row_floor = least >= 0 ? -kGainCeiling : 0;
  }

  // Calls visit(i, column) for each column and each i < count.
  template <class Visit>
  GED_KERNEL void each_cell(int count, Visit visit) const {
    team_.each(count * columns, [&](int cell) {
      const int i = by_columns_.divide(cell);
      visit(i, cell - i * columns);
    });
  }

  GED_KERNEL PackedNode row(int i) const { return memory.rows[i]; }
  GED_KERNEL PackedNode column(int k) const { return memory.columns[k]; }
  GED_KERNEL PackedArc row_arc(int a) const { return memory.row_arcs[a]; }
  GED_KERNEL PackedArc column_arc(int a) const { return memory.column_arcs[a]; }

  GED_KERNEL int node_gain(int i, int k) const {
    return memory.label_gain[row(i).label() * kMostNodeLabels + column(k).label()];
  }
  GED_KERNEL SharedRun<Team, int16_t> edge_gains_of(int row_label) const {
    return {&memory.edge_gain[row_label * (kNoEdge + 1)], kNoEdge + 1};
  }
  GED_KERNEL int edge_gain(int row_label, int column_label) const { return edge_gains_of(row_label)[column_label]; }
  // The node gain, or kRuledOut.
  GED_KERNEL Var<Team, int16_t>& gain(int i, int k) const { return gains[i * stride() + k]; }
  // What a pair pays for an edge at its row, and for an edge at its column.
  GED_KERNEL SharedRun<Team, int16_t> arc_prices_of(int row_arc) const {
    return edge_prices.part(row_arc * columns, columns);
  }
  GED_KERNEL SharedRun<Team, int16_t> slot_prices_of(int i) const {
    return edge_prices.part(row_arcs * columns + i * column_arcs, column_arcs);
  }
  GED_KERNEL Var<Team, int16_t>& arc_price(int row_arc, int k) const { return arc_prices_of(row_arc)[k]; }
  GED_KERNEL Var<Team, int16_t>& slot_price(int i, int column_arc) const { return slot_prices_of(i)[column_arc]; }

  // What matching two edges gains beyond the prices at their far ends.
  GED_KERNEL int offer(PackedArc at_row, PackedArc at_column) const {
    return edge_gains_of(at_row.label()).at_byte(at_column.twice_label()) -
           arc_prices_of(at_row.reverse()).at_byte(at_column.twice_to()) -
           slot_prices_of(at_row.to()).at_byte(at_column.twice_reverse());
  }

  PairMemory<Team>& memory;
  const SharedRun<Team, int16_t> gains;
  const SharedRun<Team, int16_t> edge_prices;
  const bool has_wide_columns;
  int price_cap = 0;
  int typical_gain = 0;
  int row_floor = 0;

 private:
  GED_KERNEL void load_gains(const PosedPair& pair, const Launch& launch, unsigned char* device) {
    const auto words = launch.words.in(team_, device);
    const auto gain_of = [&](const GainTable& table, int row_key, int column_key) {
      return table.between(team_, device, words[pair.reversed ? column_key : row_key],
                           words[pair.reversed ? row_key : column_key]);
    };
    team_.each(pair.rows.node_labels * kMostNodeLabels, [&](int at) {
      const int k = at % kMostNodeLabels;
      if (k >= pair.columns.node_labels) return;
      const int gain = gain_of(launch.gains.nodes, pair.rows.first_node_key() + at / kMostNodeLabels,
                               pair.columns.first_node_key() + k);
      memory.label_gain[at] = gain;
      Team::raise(memory.most_node_gain, gain);
      Team::lower(memory.least_node_gain, gain);
    });
    team_.each((kNoEdge + 1) * (kNoEdge + 1), [&](int at) {
      const int i = at / (kNoEdge + 1);
      const int k = at % (kNoEdge + 1);
      int gain = kRuledOut;
      if (i < pair.rows.edge_labels && k < pair.columns.edge_labels) {
        gain = gain_of(launch.gains.edges, pair.rows.first_edge_key() + i, pair.columns.first_edge_key() + k);
        Team::raise(memory.most_edge_gain, gain);
      }
      memory.edge_gain[at] = gain;
    });
  }

  const Team& team_;
  const Divisor by_columns_;
};

}  // namespace ged::gpu
