#pragma once

#include "core/kernels/dual.hpp"
#include "core/kernels/row_kernel.hpp"

namespace ged {

// Lowers the dual bound by block coordinate descent. Plain descent stalls at the kinks of max(), so the
// sweeps use a smooth maximum, cooled step by step, with momentum. Only certify() makes a claim.
template <class Vec, int Slots, int Blocks>
class DualKernel {
  using Lane = typename Vec::Lane;
  using Cell = Block<Lane>;

 public:
  explicit DualKernel(const Dual<Lane>& dual) : d_(dual) {}

  void reset(const Schedule& schedule, Lane typical_gain) const {
    const bool has_premiums = d_.arc_premium != nullptr;
    const Lane arc_price = part(d_.plain_edge_gain, schedule.first_arc_price);
    const Vec slot_price = Vec::splat(part(d_.plain_edge_gain, schedule.first_slot_price));
    for (Cell* cell = d_.smooth.arc; cell != d_.smooth.slot; ++cell) Vec::splat(arc_price).store(*cell);
    for (int b = 0; b < blocks(); ++b) {
      Vec column_price = Vec::load(d_.column_premium[b]);
      Vec column_total = zero();
      for (int s = 0; s < slots(); ++s) {
        // Only an empty slot has a negative gain.
        const Vec filled = Vec::splat(-1) - (Vec::load(d_.edge_gain[s * blocks() + b]) >> kSignShift);
        const Vec premium = has_premiums ? Vec::load(d_.slot_premium[s * blocks() + b]) : zero();
        const Vec price = (slot_price & filled) + premium;
        column_price = column_price + premium;
        column_total = column_total + price;
        for (int row = 0; row < d_.rows; ++row) price.store(d_.smooth.slot[(row * slots() + s) * blocks() + b]);
      }
      column_price.store(d_.smooth.column[b]);
      for (int row = 0; row < d_.rows; ++row) {
        auto row_total = static_cast<Lane>(d_.graph->degree(row) * arc_price);
        for (int arc = d_.graph->first_arc[row]; has_premiums && arc < d_.graph->first_arc[row + 1]; ++arc) {
          const Lane premium = d_.arc_premium[d_.graph->arcs[arc].label];
          Vec::splat(static_cast<Lane>(arc_price + premium)).store(d_.smooth.arc[arc * blocks() + b]);
          row_total += premium;
        }
        const int at = row * blocks() + b;
        (Vec::load(d_.node_gain[at]) + column_total + Vec::splat(row_total)).store(d_.smooth.profit[at]);
      }
    }
    const SoftMax<Vec> soft{Vec::splat(part(typical_gain, schedule.first_heat))};
    price_rows(d_.smooth, soft);
    price_columns(d_.smooth, soft, 0, 0);
  }

  void descend(const Schedule& schedule, Lane typical_gain) const {
    int64_t heat = int64_t{schedule.first_heat} * kOne;
    for (int sweep = 0; sweep < schedule.sweeps; ++sweep, heat = heat * schedule.cooling / kOne) {
      if (sweep >= 1) extrapolate(sweep == 1 ? 0 : schedule.momentum, sweep == 1 ? 0 : schedule.column_momentum);
      const auto width =
          static_cast<Lane>(typical_gain / kOne * heat / kOne + typical_gain % kOne * heat / (kOne * kOne));
      const SoftMax<Vec> soft{Vec::splat(width)};
      const auto bias = part(width, schedule.bias);
      RowKernel<Vec, Slots, Blocks, SoftMax<Vec>>::update_all(d_, d_.smooth, soft, bias);
      price_rows(d_.smooth, soft);
      price_columns(d_.smooth, soft, schedule.overshoot, part(width, schedule.column_bias));
    }
  }

  // Returns a limit on the gain of every mapping that avoids the forbidden pairs.
  int64_t certify() const {
    const Cell* from = d_.smooth.arc;
    for (Cell* to = d_.certified.arc; to != d_.certified.row; ++to, ++from) Vec::load(*from).store(*to);
    RowKernel<Vec, Slots, Blocks, HardMax<Vec>>::update_all(d_, d_.certified, {}, 0);
    price_rows(d_.certified, HardMax<Vec>{});
    price_columns(d_.certified, HardMax<Vec>{}, 0, 0);
    int64_t bound = 0;
    for (int row = 0; row < d_.rows; ++row) bound += lanes_of(d_.certified.row)[row];
    for (int column = 0; column < blocks() * kLanes; ++column) bound += lanes_of(d_.certified.column)[column];
    return bound;
  }

 private:
  static constexpr int kOne = 1024;
  static constexpr int kSignShift = 8 * sizeof(Lane) - 1;

  static Vec zero() { return Vec::splat(0); }
  static Lane part(int64_t whole, int fraction) { return static_cast<Lane>(whole * fraction / kOne); }
  static Vec times(Vec step, int fraction) { return step.scaled(static_cast<int16_t>(fraction * 32)); }
  int slots() const { return Slots > 0 ? Slots : d_.slots; }
  int blocks() const { return Blocks > 0 ? Blocks : d_.blocks; }

  void extrapolate(int momentum, int column_momentum) const {
    const auto push = [](Cell* cell, const Cell* end, Cell* before, int fraction, Vec cap) {
      for (; cell != end; ++cell, ++before) {
        const Vec now = Vec::load(*cell);
        (now + times(now - Vec::load(*before), fraction)).max(zero()).min(cap).store(*cell);
        now.store(*before);
      }
    };
    push(d_.smooth.arc, d_.smooth.column, d_.previous.arc, momentum, Vec::splat(d_.price_cap));
    push(d_.smooth.column, d_.smooth.row, d_.previous.column, column_momentum, Vec::splat(d_.ceiling));
  }

  // Reduces 2^Level rows at once: each level halves the lanes that a row takes up and doubles the rows.
  template <int Level, class Max>
  GED_ALWAYS_INLINE Vec fold_rows(const Prices<Lane>& prices, int row, const Max& max) const {
    if (row >= d_.rows) return zero();
    if constexpr (Level == 0) {
      const Cell* profit = prices.profit + row * blocks();
      Vec best = Vec::load(profit[0]) - Vec::load(prices.column[0]);
      for (int b = 1; b < blocks(); ++b) best = max(best, Vec::load(profit[b]) - Vec::load(prices.column[b]));
      return best;
    } else {
      const Vec first = fold_rows<Level - 1>(prices, row, max);
      const Vec second = fold_rows<Level - 1>(prices, row + (1 << (Level - 1)), max);
      return max(first.evens(second), first.odds(second));
    }
  }

  template <class Max>
  void price_rows(const Prices<Lane> prices, const Max max) const {
    for (int group = 0; group < blocks_for(d_.rows); ++group) {
      Vec eights[4];
      for (int i = 0; i < 4; ++i) eights[i] = fold_rows<3>(prices, group * kLanes + 8 * i, max);
      const auto join = [&](Vec first, Vec second) { return max(first.evens(second), first.odds(second)); };
      const Vec best = join(join(eights[0], eights[1]), join(eights[2], eights[3]));
      best.max(Vec::load(d_.row_floor[group])).min(Vec::splat(d_.ceiling)).store(prices.row[group]);
    }
  }

  template <class Max>
  void price_columns(const Prices<Lane> prices, const Max max, int overshoot, Lane bias) const {
    const Lane* row_prices = lanes_of(prices.row);
    for (int b = 0; b < blocks(); ++b) {
      const auto margin = [&](int row) {
        return Vec::load(prices.profit[row * blocks() + b]) - Vec::splat(row_prices[row]);
      };
      Vec best = Vec::splat(static_cast<Lane>(-d_.ceiling));
      int row = 0;
      for (; row + 4 <= d_.rows; row += 4) {
        best = max(best, max(max(margin(row), margin(row + 1)), max(margin(row + 2), margin(row + 3))));
      }
      for (; row < d_.rows; ++row) best = max(best, margin(row));
      if constexpr (!Max::kIsHard) {
        best =
            (best + Vec::splat(bias)).max(Vec::splat(static_cast<Lane>(-d_.price_cap))).min(Vec::splat(d_.ceiling));
        const Vec step = times(best - Vec::load(prices.column[b]), overshoot / 2);
        best = (best + step + step).min(Vec::splat(d_.ceiling));
      }
      best.max(zero()).store(prices.column[b]);
    }
  }

  const Dual<Lane> d_;
};

}  // namespace ged
