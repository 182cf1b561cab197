#pragma once

#include "gpu/kernels/shared_pair.hpp"

namespace ged::gpu {

// The descent of core/kernels/dual_kernel.hpp with a thread for each pair of a row and a column. Rows of one colour
// share no prices, so they are updated at once, and a sweep takes a barrier for each colour and two more.
template <class Team>
class Descent {
 public:
  // Its scratch memory goes at `offset`.
  GED_KERNEL Descent(const Team& team, const SharedPair<Team>& pair, int offset)
      : team_(team),
        pair_(pair),
        memory_(pair.memory),
        profits_(shared_run<int16_t>(team, offset + 2 * pair.prices(), pair.cells())),
        previous_(shared_run<FourPrices>(team, offset, pair.prices() / 4)) {}

  // From the schedule's first prices and with every pair allowed, or else from the last certified edge prices.
  GED_KERNEL void descend(const Schedule& schedule, bool afresh) const {
    int heat = schedule.first_heat * kOne;
    for (int sweep = afresh ? -1 : 0; sweep < schedule.sweeps; ++sweep) {
      const int width = pair_.typical_gain * (heat >> 4) >> 16;
      if (sweep < 0) {
        reset(schedule);
      } else {
        sweep_pairs<false>(width, part(width, schedule.bias));
        heat = part(heat, schedule.cooling);
      }
      team_.each(pair_.rows, [&](int row) { memory_.row_price[row] = row_price(row, width); });
      const bool goes_on = sweep >= 0 && sweep + 1 < schedule.sweeps;
      if (goes_on) extrapolate_edge_prices(sweep > 0 ? schedule.momentum : 0);
      team_.sync();
      team_.each(pair_.columns, [&](int column) {
        const int price = moved_column_price(column, width, schedule, sweep < 0);
        const int before = goes_on && sweep > 0 ? int{memory_.previous_column_price[column]} : price;
        memory_.previous_column_price[column] = price;
        memory_.column_price[column] = extrapolated(price, before, schedule.column_momentum, kGainCeiling);
      });
      team_.sync();
    }
  }

  // Returns a limit on the scaled gain of every mapping that avoids the pairs ruled out.
  GED_KERNEL int certify() const {
    sweep_pairs<true>(0, 0);
    team_.each(pair_.rows, [&](int row) {
      memory_.certified_row_price[row] = row_price(row, 0);
      if (row == 0) memory_.bound = 0;
    });
    team_.sync();
    team_.each(pair_.columns, [&](int column) {
      const int price = greater(0, best_of(pair_.rows, 0, [&](int row) {
                                  return profit(row, column) - memory_.certified_row_price[row];
                                }));
      memory_.certified_column_price[column] = price;
      Team::add(memory_.bound, price + (column < pair_.rows ? int{memory_.certified_row_price[column]} : 0));
    });
    team_.sync();
    return memory_.bound;
  }

  // What a row would have left after paying for a column, under the smooth prices.
  GED_KERNEL int margin(int row, int column) const { return profit(row, column) - memory_.column_price[column]; }

 private:
  static constexpr int kOne = 1024;

  struct alignas(8) FourPrices {
    uint32_t low, high;
  };

  GED_KERNEL static int part(int whole, int fraction) { return whole * fraction >> 10; }

  // The smooth maximum of row_kernel.hpp. With a width of 0 it is the true one.
  template <bool Certifies, int Count>
  GED_KERNEL static int smooth_max(const int (&values)[Count], int width) {
    int high = values[0];
    GED_UNROLL
    for (int i = 1; i < Count; ++i) high = greater(high, values[i]);
    if (Certifies || Count == 1) return high;
    const int floor = high - width;
    int leads = -high - (Count - 1) * floor;
    GED_UNROLL
    for (int i = 0; i < Count; ++i) leads += greater(values[i], floor);
    return high + (leads >> 2);
  }
  GED_KERNEL static int smooth_max(int a, int b, int width) {
    const int high = greater(a, b);
    return high + (greater(0, lesser(a, b) + width - high) >> 2);
  }

  // Four at a time, since one long chain would leave the thread waiting on itself.
  template <class ValueAt>
  GED_KERNEL static int best_of(int count, int width, ValueAt value_at) {
    int best = 4 * kRuledOut;
    int i = 0;
    GED_NO_UNROLL
    for (; i + 4 <= count; i += 4) {
      const int four = smooth_max(smooth_max(value_at(i), value_at(i + 1), width),
                                  smooth_max(value_at(i + 2), value_at(i + 3), width), width);
      best = smooth_max(best, four, width);
    }
    GED_NO_UNROLL
    for (; i < count; ++i) best = smooth_max(best, value_at(i), width);
    return best;
  }

  GED_KERNEL static int extrapolated(int now, int before, int momentum, int cap) {
    return clamped(now + (((now - before) * momentum + kOne / 2) >> 10), 0, cap);
  }

  // Without momentum it only remembers them.
  GED_KERNEL void extrapolate_edge_prices(int momentum) const {
    const SharedRun<Team, FourPrices> prices{reinterpret_cast<Var<Team, FourPrices>*>(pair_.edge_prices.items),
                                             previous_.count};
    const auto both = [&](uint32_t now, uint32_t before) {
      const auto one = [&](int shift) {
        return extrapolated(now >> shift & 0xffff, before >> shift & 0xffff, momentum, pair_.price_cap);
      };
      return static_cast<uint32_t>(one(0) + one(16) * 0x10000);
    };
    team_.each(prices.count, [&](int at) {
      const FourPrices now = prices[at];
      if (momentum != 0) {
        const FourPrices before = previous_[at];
        prices[at] = FourPrices{both(now.low, before.low), both(now.high, before.high)};
      }
      previous_[at] = now;
    });
  }

  GED_KERNEL Var<Team, int16_t>& profit(int row, int column) const {
    return profits_[row * pair_.stride() + column];
  }

  GED_KERNEL int row_price(int row, int width) const {
    return greater(pair_.row_floor, best_of(pair_.columns, width, [&](int column) { return margin(row, column); }));
  }

  GED_KERNEL int moved_column_price(int column, int width, const Schedule& schedule, bool is_first) const {
    int price = best_of(pair_.rows, width, [&](int row) { return profit(row, column) - memory_.row_price[row]; });
    if (!is_first) {
      price = clamped(price + part(width, schedule.column_bias), -pair_.price_cap, kGainCeiling);
      price += part(price - memory_.column_price[column], schedule.overshoot);
    }
    return clamped(price, 0, kGainCeiling);
  }

  // As on the CPU: rows compete for a label that the columns are short of, until its price is what relabelling
  // loses.
  GED_KERNEL int shortage_price(int column) const {
    int best = kRuledOut;
    int second_best = kRuledOut;
    int shortage = 0;
    GED_NO_UNROLL
    for (int row = 0; row < pair_.rows; ++row) {
      const int gain = pair_.node_gain(row, column);
      if (gain != best) second_best = greater(second_best, lesser(gain, best));
      shortage = gain > best ? 1 : shortage + static_cast<int>(gain == best);
      best = greater(best, gain);
    }
    GED_NO_UNROLL
    for (int other = 0; other < pair_.columns; ++other)
      shortage -= static_cast<int>(pair_.column(other).label() == pair_.column(column).label());
    return second_best == kRuledOut
               ? 0
               : greater(0, best - greater(0, second_best)) * clamped(4 + 3 * shortage, 0, 8) / 8;
  }

  GED_KERNEL void reset(const Schedule& schedule) const {
    const int arc_price = part(pair_.price_cap, schedule.first_arc_price);
    const int slot_price = part(pair_.price_cap, schedule.first_slot_price);
    const int arc_prices = pair_.row_arcs * pair_.columns;
    team_.each(pair_.prices(), [&](int at) { pair_.edge_prices[at] = at < arc_prices ? arc_price : slot_price; });
    team_.each(pair_.columns, [&](int column) { memory_.column_price[column] = shortage_price(column); });
    pair_.each_cell(pair_.rows, [&](int row, int column) {
      const int gain = pair_.node_gain(row, column);
      pair_.gain(row, column) = gain;
      profit(row, column) = gain + pair_.row(row).degree() * arc_price + pair_.column(column).degree() * slot_price;
    });
    team_.sync();
  }

  // `Certifies` asks for the true maximum, and comes with a width of 0.
  template <bool Certifies>
  GED_KERNEL void sweep_pairs(int width, int bias) const {
    for (int colour = 0, first = 0; first < pair_.rows; ++colour) {
      const int end = memory_.colour_end[colour];
      pair_.each_cell(end - first, [&](int i, int column) {
        update_pair<Certifies>(memory_.by_colour[first + i], column, width, bias);
      });
      team_.sync();
      first = end;
    }
  }

  // Moves a price halfway between the best offer for its edge and the pair's other margin. To certify, it is set
  // to the best offer, the least that keeps the dual's first condition.
  template <bool Certifies>
  GED_KERNEL int moved_price(int price, int best_offer, int& margin) const {
    margin -= price;
    const int moved = Certifies ? greater(best_offer, 0) : clamped((best_offer - margin) >> 1, 0, pair_.price_cap);
    margin += moved;
    return moved;
  }

  // Rows are sorted by degree, so a warp seldom takes more than one of these branches.
  template <bool Certifies>
  GED_KERNEL void update_pair(int row, int column, int width, int bias) const {
    const int charged = Certifies ? 0 : memory_.row_price[row] + memory_.column_price[column] - bias;
    const int degree = pair_.row(row).degree();
    if (degree == 0 || degree > 4 || pair_.column(column).degree() > 4) {
      settle_any<Certifies>(row, column, width, charged);
    } else if (pair_.has_wide_columns) {
      settle_with_slots<Certifies, 4>(degree, row, column, width, charged);
    } else {
      settle_with_slots<Certifies, 3>(degree, row, column, width, charged);
    }
  }

  template <bool Certifies, int Slots>
  GED_KERNEL void settle_with_slots(int degree, int row, int column, int width, int charged) const {
    if (degree == 2) return settle<Certifies, 2, Slots>(row, column, width, charged);
    if (degree == 1) return settle<Certifies, 1, Slots>(row, column, width, charged);
    if (degree == 3) return settle<Certifies, 3, Slots>(row, column, width, charged);
    settle<Certifies, 4, Slots>(row, column, width, charged);
  }

  // In registers. The column's edges are padded to `Slots` with edges that no one wants.
  template <bool Certifies, int Degree, int Slots>
  GED_KERNEL void settle(int row, int column, int width, int charged) const {
    const int first_arc = pair_.row(row).first_arc();
    const PackedNode node = pair_.column(column);
    int margin = pair_.gain(row, column) - charged;
    PackedArc slots[Slots];
    int slot_prices[Slots];
    GED_UNROLL
    for (int s = 0; s < Slots; ++s) {
      const bool is_edge = s < node.degree();
      slots[s] = is_edge ? pair_.column_arc(node.first_arc() + s) : PackedArc::of(0, 0, kNoEdge);
      margin += slot_prices[s] = is_edge ? int{pair_.slot_price(row, node.first_arc() + s)} : 0;
    }
    int arc_prices[Degree];
    int offers[Slots][Degree];
    GED_UNROLL
    for (int j = 0; j < Degree; ++j) {
      margin += arc_prices[j] = pair_.arc_price(first_arc + j, column);
      const PackedArc arc = pair_.row_arc(first_arc + j);
      GED_UNROLL
      for (int s = 0; s < Slots; ++s) offers[s][j] = pair_.offer(arc, slots[s]);
    }
    GED_UNROLL
    for (int j = 0; j < Degree; ++j) {
      int net[Slots];
      GED_UNROLL
      for (int s = 0; s < Slots; ++s) net[s] = offers[s][j] - slot_prices[s];
      const int price = moved_price<Certifies>(arc_prices[j], smooth_max<Certifies>(net, width), margin);
      pair_.arc_price(first_arc + j, column) = price;
      GED_UNROLL
      for (int s = 0; s < Slots; ++s) offers[s][j] -= price;
    }
    GED_UNROLL
    for (int s = 0; s < Slots; ++s) {
      if (s >= node.degree()) break;
      pair_.slot_price(row, node.first_arc() + s) =
          moved_price<Certifies>(slot_prices[s], smooth_max<Certifies>(offers[s], width), margin);
    }
    profit(row, column) = margin + charged;
  }

  // For any degrees.
  template <bool Certifies>
  GED_KERNEL void settle_any(int row, int column, int width, int charged) const {
    const PackedNode at_row = pair_.row(row);
    const PackedNode at_column = pair_.column(column);
    const auto each_arc = [](PackedNode node, auto visit) {
      GED_NO_UNROLL
      for (int arc = node.first_arc(); arc < node.end_arc(); ++arc) visit(arc);
    };
    int margin = pair_.gain(row, column) - charged;
    each_arc(at_row, [&](int j) { margin += pair_.arc_price(j, column); });
    each_arc(at_column, [&](int s) { margin += pair_.slot_price(row, s); });
    const auto move = [&](Var<Team, int16_t>& price, PackedNode others, auto net_offer) {
      int best = kRuledOut;
      each_arc(others, [&](int arc) { best = smooth_max(best, net_offer(arc), width); });
      price = moved_price<Certifies>(price, best, margin);
    };
    each_arc(at_row, [&](int j) {
      const PackedArc arc = pair_.row_arc(j);
      move(pair_.arc_price(j, column), at_column,
           [&](int s) { return pair_.offer(arc, pair_.column_arc(s)) - pair_.slot_price(row, s); });
    });
    each_arc(at_column, [&](int s) {
      const PackedArc slot = pair_.column_arc(s);
      move(pair_.slot_price(row, s), at_row,
           [&](int j) { return pair_.offer(pair_.row_arc(j), slot) - pair_.arc_price(j, column); });
    });
    profit(row, column) = margin + charged;
  }

  const Team& team_;
  const SharedPair<Team>& pair_;
  PairMemory<Team>& memory_;
  const SharedRun<Team, int16_t> profits_;      // [row][column]: a pair's node gain and edge prices
  const SharedRun<Team, FourPrices> previous_;  // the edge prices of the sweep before
};

}  // namespace ged::gpu
