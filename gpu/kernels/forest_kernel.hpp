#pragma once

#include "gpu/kernels/slot_assignment.hpp"

namespace ged::gpu {

// A row is a child of its lowest neighbour, unless that is this far before it. So only so many rows are held.
inline constexpr int kForestWindow = 8;

// It follows the pair's memory, and the subtrees' gains follow it.
template <class Team>
struct alignas(16) ForestMemory {
  static constexpr int kLabels = kMostNodeLabels + kMostEdgeLabels;  // those of nodes come first

  SharedArray<Team, int, kLabels> row_count, column_count;
  SharedArray<Team, int, kLabels> price;  // by the columns' labels
};

GED_ANYWHERE int forest_bytes(int column_arcs) {
  return static_cast<int>(sizeof(PairMemory<AnyTeam>) + sizeof(ForestMemory<AnyTeam>)) +
         aligned(2 * kForestWindow * column_arcs);
}

// The tree bound of core/kernels/tree_kernel.hpp, which explains the offers, with a thread for each column. It
// holds for any numbering of the rows, and is tightest for a breadth-first one. Either graph may be the larger.
template <class Team>
class ForestBound {
 public:
  GED_KERNEL ForestBound(const Team& team, const PosedPair& posed)
      : team_(team),
        posed_(posed),
        pair_(team, posed, 0),
        memory_(*reinterpret_cast<ForestMemory<Team>*>(team.shared() + sizeof(PairMemory<Team>))),
        subtree_gains_(shared_run<int16_t>(team, forest_bytes(0), kForestWindow * posed.columns.arcs)) {}

  // A limit on the scaled gain of every mapping.
  GED_KERNEL int most_gain(const Launch& launch, unsigned char* device) {
    team_.each(ForestMemory<Team>::kLabels, [&](int label) {
      memory_.row_count[label] = 0;
      memory_.column_count[label] = 0;
      if (label == 0) pair_.memory.bound = 0;
    });
    team_.each(pair_.rows, [&](int row) { gain_alone(row) = 0; });
    pair_.load(posed_, launch, device);
    count_labels();
    price_labels(launch, device);
    price_columns();
    for (int row = pair_.rows - 1; row >= 0; --row) {
      team_.each(pair_.columns, [&](int column) {
        if (pair_.column(column).degree() > kMostAssignedSlots) return place_at_hub(row, column);
        pair_.has_wide_columns ? place<4>(row, column) : place<3>(row, column);
      });
      team_.sync();
    }
    team_.each(pair_.rows, [&](int row) { Team::add(pair_.memory.bound, gain_alone(row)); });
    team_.sync();
    return pair_.memory.bound;
  }

 private:
  // What a row's subtree gains at its best place, beyond what it would gain without that row.
  GED_KERNEL Var<Team, int>& gain_alone(int row) const { return pair_.memory.row_price[row]; }
  // The same at the column of an arc, with that arc left for the row's parent.
  GED_KERNEL Var<Team, int16_t>& subtree_gain(int row, int column_arc) const {
    return subtree_gains_[row % kForestWindow * posed_.columns.arcs + column_arc];
  }

  GED_KERNEL void count_labels() const {
    team_.each(pair_.rows, [&](int row) { Team::add(memory_.row_count[pair_.row(row).label()], 1); });
    team_.each(pair_.columns, [&](int k) { Team::add(memory_.column_count[pair_.column(k).label()], 1); });
    team_.each(posed_.rows.arcs,
               [&](int a) { Team::add(memory_.row_count[kMostNodeLabels + pair_.row_arc(a).label()], 1); });
    team_.each(posed_.columns.arcs,
               [&](int a) { Team::add(memory_.column_count[kMostNodeLabels + pair_.column_arc(a).label()], 1); });
    team_.sync();
  }

  // As in SurplusPrices: what the columns have too much of is free, and what they are short of costs all it gains.
  // Any prices give a bound; the full surpluses below refute the most molecules.
  GED_KERNEL static int share_of(int gain, int surplus, int full_surplus) {
    return gain * (full_surplus - clamped(surplus, -full_surplus, full_surplus)) / (2 * full_surplus);
  }

  GED_KERNEL void price_labels(const Launch& launch, unsigned char* device) const {
    const auto words = launch.words.in(team_, device);
    const GraphHead& rows = posed_.rows;
    const GraphHead& columns = posed_.columns;
    team_.each(columns.node_labels + columns.edge_labels, [&](int at) {
      const bool is_node = at < columns.node_labels;
      const int first_count = is_node ? 0 : kMostNodeLabels;
      const int label = first_count + (is_node ? at : at - columns.node_labels);
      const uint32_t key = words[columns.first_node_key() + at];
      int surplus = memory_.column_count[label];
      GED_NO_UNROLL
      for (int other = 0; other < (is_node ? rows.node_labels : rows.edge_labels); ++other) {
        if (words[(is_node ? rows.first_node_key() : rows.first_edge_key()) + other] == key)
          surplus -= memory_.row_count[first_count + other];
      }
      const GainTable table = is_node ? launch.gains.nodes : launch.gains.edges;
      const int kept = table.between(team_, device, key, key);
      // From a label that the costs do not name.
      const uint32_t stranger = (key ^ 1) | kHashedKey;
      const int relabelled = greater(0, posed_.reversed ? table.between(team_, device, key, stranger)
                                                        : table.between(team_, device, stranger, key));
      const int total_surplus = is_node ? columns.nodes - rows.nodes : columns.arcs - rows.arcs;
      const int for_label = greater(0, kept - relabelled);
      // An edge is counted, and paid for, at both of its ends.
      memory_.price[label] = is_node
                                 ? share_of(for_label, surplus, 2) + share_of(relabelled, total_surplus, 1)
                                 : (share_of(for_label, surplus, 16) + share_of(relabelled, total_surplus, 16)) / 2;
    });
    team_.sync();
  }

  GED_KERNEL void price_columns() const {
    team_.each(pair_.columns, [&](int column) {
      const PackedNode node = pair_.column(column);
      int price = memory_.price[node.label()];
      GED_NO_UNROLL
      for (int s = node.first_arc(); s < node.end_arc(); ++s)
        price += memory_.price[kMostNodeLabels + pair_.column_arc(s).label()];
      price = lesser(price, kGainCeiling);
      pair_.memory.column_price[column] = price;
      Team::add(pair_.memory.bound, price);
    });
    team_.sync();
  }

  // Calls use(offer) for each edge at the row but its parent's, where offer(arc) is what following an arc of the
  // column gains. An edge outside the forest gains half at each end.
  template <class Use>
  GED_KERNEL void each_offer(int row, Use use) const {
    const PackedNode node = pair_.row(row);
    GED_NO_UNROLL
    for (int j = node.first_arc(); j < node.end_arc(); ++j) {
      const PackedArc edge = pair_.row_arc(j);
      const int far = edge.to();
      if (j == node.first_arc() && far < row && row - far < kForestWindow) continue;
      if (edge.reverse() == pair_.row(far).first_arc() && row < far && far - row < kForestWindow) {
        const int alone = gain_alone(far);
        use([&](PackedArc arc) {
          return pair_.edge_gain(edge.label(), arc.label()) + subtree_gain(far, arc.reverse()) - alone;
        });
      } else {
        use([&](PackedArc arc) { return (pair_.edge_gain(edge.label(), arc.label()) + 1) >> 1; });
      }
    }
  }

  GED_KERNEL int own_gain(int row, int column) const {
    return pair_.node_gain(row, column) - pair_.memory.column_price[column];
  }

  template <int Slots>
  GED_KERNEL void place(int row, int column) const {
    const PackedNode node = pair_.column(column);
    SlotAssignment<Slots> assignment(pair_, node);
    each_offer(row, [&](auto offer) { assignment.add(offer); });
    const int own = own_gain(row, column);
    assignment.each_left_out([&](int s, int without) { subtree_gain(row, node.first_arc() + s) = own + without; });
    Team::raise(gain_alone(row), own + assignment.best());
  }

  // An upper limit on the same: each offer takes its best slot.
  GED_KERNEL void place_at_hub(int row, int column) const {
    const PackedNode node = pair_.column(column);
    int gain = own_gain(row, column);
    each_offer(row, [&](auto offer) {
      int best = 0;
      GED_NO_UNROLL
      for (int s = node.first_arc(); s < node.end_arc(); ++s) best = greater(best, offer(pair_.column_arc(s)));
      gain += best;
    });
    GED_NO_UNROLL
    for (int s = node.first_arc(); s < node.end_arc(); ++s) subtree_gain(row, s) = gain;
    Team::raise(gain_alone(row), gain);
  }

  const Team& team_;
  const PosedPair posed_;
  SharedPair<Team> pair_;
  ForestMemory<Team>& memory_;
  const SharedRun<Team, int16_t> subtree_gains_;  // [row % kForestWindow][column arc]
};

}  // namespace ged::gpu
