#pragma once

#include <algorithm>

#include "core/interrupt.hpp"
#include "core/kernels/beam.hpp"
#include "core/kernels/slot_assignment.hpp"

namespace ged {

// Turns the certified prices into those that guide a beam. It takes the rows in the reverse of the beam's order.
// Each pays the least that its edges need, and then puts all its slack on the edge to an earlier row, its parent.
// On a tree this is exact dynamic programming for the given column prices. So the beam sees at once what a choice
// will cost further on, and the bound is usually lower too.
template <class Vec, int Slots, int Blocks>
class LookaheadKernel {
  using Lane = typename Vec::Lane;
  using Cell = Block<Lane>;

 public:
  LookaheadKernel(const Dual<Lane>& dual, const BeamOrder& order) : d_(dual), order_(order) {}

  // Returns the dual bound.
  int64_t run() const {
    int64_t bound = 0;
    for (int b = 0; b < blocks(); ++b) Vec::load(d_.certified.column[b]).store(d_.guide.column[b]);
    for (int column = 0; column < blocks() * kLanes; ++column) bound += lanes_of(d_.guide.column)[column];
    for (int level = d_.rows - 1; level >= 0; --level) {
      if constexpr (Blocks == 0) poll();
      bound += price_row(level);
    }
    return bound;
  }

 private:
  int slots() const { return Slots > 0 ? Slots : d_.slots; }
  int blocks() const { return Blocks > 0 ? Blocks : d_.blocks; }
  static Vec zero() { return Vec::splat(0); }

  Lane price_row(int level) const {
    const int row = order_.row_at(level);
    const int parent_arc = order_.parent_arc_of(row);
    const int first_arc = d_.graph->first_arc[row];
    const int count = d_.graph->degree(row) - static_cast<int>(parent_arc != kNone);
    const auto arc_at = [&](int j) {
      return first_arc + j + static_cast<int>(parent_arc != kNone && first_arc + j >= parent_arc);
    };
    Cell* const offers = d_.scratch + blocks();
    for (int j = 0; j < count; ++j)
      collect_offers(d_.graph->arcs[arc_at(j)], level, offers + j * slots() * blocks());

    Cell* const margins = d_.scratch;
    Vec best = Vec::splat(lanes_of(d_.row_floor)[row]);
    for (int b = 0; b < blocks(); ++b) {
      const auto offer = [&](int j, int s) { return Vec::load(offers[(j * slots() + s) * blocks() + b]); };
      const int first_slot = row * slots() * blocks() + b;
      const auto slot_price = [&](int s) -> Cell& { return d_.guide.slot[first_slot + s * blocks()]; };
      const bool is_exact = count <= kMostAssignedEdges && slots() <= kMostAssignedSlots;
      if (is_exact) {
        price_slots_by_their_worth(count, offer, slot_price);
      } else {
        for (int s = 0; s < slots(); ++s) slot_price(s) = d_.certified.slot[first_slot + s * blocks()];
      }
      Vec margin = Vec::load(d_.node_gain[row * blocks() + b]) - Vec::load(d_.guide.column[b]);
      for (int j = 0; j < count; ++j) {
        Vec price = zero();
        for (int s = 0; s < slots(); ++s) price = price.max(offer(j, s) - Vec::load(slot_price(s)));
        price.store(d_.guide.arc[arc_at(j) * blocks() + b]);
        margin = margin + price;
      }
      for (int s = 0; s < slots(); ++s) {
        if (!is_exact) {
          Vec price = zero();
          for (int j = 0; j < count; ++j)
            price = price.max(offer(j, s) - Vec::load(d_.guide.arc[arc_at(j) * blocks() + b]));
          price.store(slot_price(s));
        }
        margin = margin + Vec::load(slot_price(s));
      }
      margin.store(margins[b]);
      best = best.max(margin);
    }
    const Vec price = best.greatest();
    for (int b = 0; parent_arc != kNone && b < blocks(); ++b)
      (price - Vec::load(margins[b])).min(Vec::splat(d_.price_cap)).store(d_.guide.arc[parent_arc * blocks() + b]);
    return lanes_of(d_.guide.row)[row] = price.first();
  }

  // offers[slot][block]: what matching the edge there gains beyond the prices at its far end, or 0.
  GED_ALWAYS_INLINE void collect_offers(const Arc& arc, int level, Cell* offers) const {
    Cell local_prices[std::max(Blocks, 1)];
    Cell* const far_prices = Blocks > 0 ? local_prices : d_.scratch;
    const Prices<Lane>& far = order_.level_of(arc.to) > level ? d_.guide : d_.certified;
    const Cell* gain = d_.edge_gain + arc.label * slots() * blocks();
    for (int at = 0; at < slots() * blocks(); at += blocks()) {
      for (int b = 0; b < blocks(); ++b)
        (Vec::load(far.arc[arc.reverse * blocks() + b]) + Vec::load(far.slot[arc.to * slots() * blocks() + at + b]))
            .store(far_prices[b]);
      for (int b = 0; b < blocks(); ++b)
        (Vec::load(gain[at + b]) - Vec::gather(far_prices, blocks(), d_.partner[at + b]))
            .max(zero())
            .store(offers[at + b]);
    }
  }

  // A slot's price is what the row's edges would lose without it. These are an optimal dual of their assignment to
  // the slots (Leonard, 1983), and stay one when the parent takes a slot.
  template <class Offer, class SlotPrice>
  GED_ALWAYS_INLINE void price_slots_by_their_worth(int count, Offer offer, SlotPrice slot_price) const {
    Vec without[Slots > 0 ? Slots : kMostAssignedSlots] = {};
    const Vec with_all = best_in_distinct_slots(count, slots(), offer, without);
    for (int s = 0; s < slots(); ++s) (with_all - without[s]).store(slot_price(s));
  }

  const Dual<Lane> d_;
  const BeamOrder& order_;
};

}  // namespace ged
