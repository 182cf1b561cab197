#pragma once

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/interrupt.hpp"
#include "core/kernels/beam.hpp"
#include "core/random.hpp"

namespace ged {

// Breadth-first search over partial mappings, ranked by the prices that look ahead.
//
// A state's bound is the gain of its mapped part, plus the prices of its unmapped rows and unused columns,
// plus what its frontier pairs have paid for edges that can still be matched. Its loss is the dual bound
// less that. Loss never falls along a path, so a state beyond most_loss is safe to drop.
//
// A row that matches no edge can go to any column that is left over. It is deferred to the end, at the
// best margin that it could have alone, so that the beam does not fill up with those choices.
template <class Vec, int Slots, int Blocks>
class BeamKernel {
  using Lane = typename Vec::Lane;
  using Cell = Block<Lane>;

 public:
  BeamKernel(const Dual<Lane>& dual, Beam<Lane>& beam)
      : d_(dual),
        beam_(beam),
        stride_(Beam<Lane>::body_blocks(dual)),
        window_(dual.ceiling),
        out_of_reach_(static_cast<Lane>(2 * dual.ceiling + 1)),
        bodies_(beam.bodies.data()),
        next_bodies_(beam.next_bodies.data()),
        base_score_(beam.scores.data()),
        all_scores_(base_score_ + blocks()),
        scores_(all_scores_ + blocks()),
        states_(beam.states.data()),
        children_(beam.children.data()) {}

  void run() {
    beam_.truncated = false;
    beam_.states_expanded = 0;
    start();
    for (int level = 0; level < d_.rows && count_ > 0; ++level) {
      poll();
      beam_.states_expanded += count_;
      score_children(level);
      select_children(level);
      grow_children(level);
    }
    finish();
  }

 private:
  int slots() const { return Slots > 0 ? Slots : d_.slots; }
  int blocks() const { return Blocks > 0 ? Blocks : d_.blocks; }
  int lanes() const { return blocks() * kLanes; }
  Lane* images_of(Cell* body) const { return lanes_of(body + (1 + slots()) * blocks()); }
  static uint64_t column_key(int column) { return mix(column); }
  static uint64_t row_key(int row) { return mix(kMaxNodes + row); }

  // Of a column's twins only the lowest unused one is available.
  void start() {
    for (int i = 0; i < stride_; ++i) Vec::splat(-1).store(bodies_[i]);
    for (int column = 0; column < lanes(); ++column) {
      lanes_of(bodies_)[column] = column < beam_.columns && beam_.first_twin[column] == column ? 0 : out_of_reach_;
    }
    states_[0] = {};
    count_ = 1;
  }

  // The part of a child's loss that is the same for every parent.
  void score_row(int level) {
    const int row = beam_.order->row_at(level);
    const Vec row_price = Vec::splat(lanes_of(d_.guide.row)[row]);
    const Vec far = Vec::splat(out_of_reach_);
    Vec best_alone = Vec::splat(lanes_of(d_.row_floor)[row]);
    stays_open_ = false;
    for (int b = 0; b < blocks(); ++b) {
      const Vec gain = Vec::load(d_.node_gain[row * blocks() + b]);
      const Vec alone = gain - Vec::load(d_.guide.column[b]);
      best_alone = best_alone.max(alone);
      Vec score = row_price - alone;
      for (int arc = d_.graph->first_arc[row]; arc < d_.graph->first_arc[row + 1]; ++arc) {
        if (beam_.order->level_of(d_.graph->arcs[arc].to) < level) continue;
        stays_open_ = true;
        score = score - Vec::load(d_.guide.arc[arc * blocks() + b]);
      }
      const Vec ruled_out = (gain - Vec::splat(static_cast<Lane>(d_.forbidden() + 1))) >> (8 * sizeof(Lane) - 1);
      score = score.min(far);
      (score - (score & ruled_out) + (far & ruled_out)).store(base_score_[b]);
    }
    beam_.deferred_gain[row] = best_alone.greatest().first();
  }

  // What the frontier gives up whichever column the row takes. Removes the closing rows from the hash.
  int64_t release_frontier(std::span<const BeamOrder::FrontierRow> frontier, Cell* body, BeamState& state) const {
    const Lane* leads_on = lanes_of(body + blocks());
    int64_t released = 0;
    for (const auto& [row, arc, closes] : frontier) {
      if (arc == kNone) continue;
      const auto image = static_cast<int>(images_of(body)[row]);
      if (image == kNone) continue;
      released += lanes_of(d_.guide.arc)[arc * lanes() + image];
      if (!closes) continue;
      state.hash -= column_key(image) * row_key(row);
      const Lane* paid = lanes_of(d_.guide.slot) + row * slots() * lanes() + image;
      for (int s = 0; s < slots(); ++s) released += paid[s * lanes()] & leads_on[s * lanes() + image];
    }
    return released;
  }

  // A column next to a frontier row's image uses up that slot's price, and may match an edge.
  void score_frontier(std::span<const BeamOrder::FrontierRow> frontier, const Lane* images, Lane* scores) const {
    for (const auto& [row, arc, closes] : frontier) {
      const auto image = static_cast<int>(images[row]);
      if (image == kNone) continue;
      const int16_t* partner = lanes_of(d_.partner) + image;
      if (!closes) {
        const Lane* paid = lanes_of(d_.guide.slot) + row * slots() * lanes() + image;
        for (int s = 0; s < slots(); ++s) scores[partner[s * lanes()]] += paid[s * lanes()];
      }
      if (arc != kNone) {
        const Lane* gain = lanes_of(d_.edge_gain) + d_.graph->arcs[arc].label * slots() * lanes() + image;
        for (int s = 0; s < slots(); ++s) scores[partner[s * lanes()]] -= std::max<Lane>(0, gain[s * lanes()]);
      }
    }
  }

  // A row's last chance to match an edge is now. A column where it matches none is no better than deferring.
  void keep_matching_columns(std::span<const BeamOrder::FrontierRow> frontier, const Lane* images,
                             Cell* scores) const {
    for (int b = 0; b < blocks(); ++b) Vec::splat(out_of_reach_).store(scores[b]);
    for (const auto& [row, arc, closes] : frontier) {
      if (arc == kNone || images[row] == kNone) continue;
      for (int s = 0; s < slots(); ++s) {
        const int column = lanes_of(d_.partner)[s * lanes() + images[row]];
        lanes_of(scores)[column] = lanes_of(all_scores_)[column];
      }
    }
  }

  // Scores are losses above base_loss_: a lane for each state and column, then one for deferring in each state.
  void score_children(int level) {
    const int row = beam_.order->row_at(level);
    const auto frontier = beam_.order->frontier_at(level);
    score_row(level);
    score_blocks_ = count_ * blocks() + blocks_for(count_);
    Lane* deferrals = lanes_of(scores_ + count_ * blocks());
    Vec::splat(out_of_reach_).store(scores_[score_blocks_ - 1]);
    const int64_t deferral_loss = lanes_of(d_.guide.row)[row] - beam_.deferred_gain[row];

    const Cell* slot_price = d_.guide.slot + row * slots() * blocks();
    for (int i = 0; i < count_; ++i) {
      Cell* body = bodies_ + i * stride_;
      Cell* scores = stays_open_ ? scores_ + i * blocks() : all_scores_;
      const int64_t common = states_[i].loss - base_loss_ + release_frontier(frontier, body, states_[i]);
      const Vec shift = Vec::splat(static_cast<Lane>(std::min<int64_t>(common, out_of_reach_)));
      for (int b = 0; b < blocks(); ++b) {
        Vec score = Vec::load(base_score_[b]) + shift;
        for (int s = 0; stays_open_ && s < slots(); ++s) {
          score = score - (Vec::load(slot_price[s * blocks() + b]) & Vec::load(body[(1 + s) * blocks() + b]));
        }
        score.max(Vec::load(body[b])).store(scores[b]);
      }
      score_frontier(frontier, images_of(body), lanes_of(scores));
      if (!stays_open_) keep_matching_columns(frontier, images_of(body), scores_ + i * blocks());
      deferrals[i] = static_cast<Lane>(std::min<int64_t>(common + deferral_loss, out_of_reach_));
    }
  }

  int count_below(Lane threshold) const {
    const Vec limit = Vec::splat(threshold);
    int count = 0;
    for (int i = 0; i < score_blocks_; ++i) count += std::popcount(Vec::load(scores_[i]).below(limit));
    return count;
  }

  // Bisects for a threshold that nearly fills the beam. Children that tie with it take any room left.
  void select_children(int level) {
    beam_.truncated |= beam_.most_loss - base_loss_ > window_;
    auto high = static_cast<Lane>(std::min<int64_t>(beam_.most_loss - base_loss_, window_) + 1);
    Lane low = high;
    int taken = count_below(high);
    if (taken > beam_.width) {
      beam_.truncated = true;
      low = 0;
      taken = 0;
      for (Lane probe = std::min<Lane>(last_threshold_, high / 2); high - low > 1 && 8 * taken < 7 * beam_.width;
           probe = static_cast<Lane>(low + std::min<Lane>((high - low) / 2, low + 1))) {
        const int count = count_below(probe);
        if (count > beam_.width) {
          high = probe;
        } else {
          low = probe;
          taken = count;
        }
      }
      last_threshold_ = std::max<Lane>(low, 1);
    }
    const int ties = high - low == 1 ? beam_.width - taken : 0;
    table_bits_ = std::bit_width(static_cast<unsigned>(2 * (taken + ties)));
    std::fill_n(beam_.merge_table.data(), 1 << table_bits_, kNone);
    collect_children(beam_.order->row_at(level), low, ties);
  }

  void collect_children(int row, Lane threshold, int ties) {
    const uint64_t key_factor = stays_open_ ? row_key(row) + 1 : 1;
    const uint64_t deferral_key = mix(row_key(d_.graph->labels[row]) + beam_.deferred_gain[row]);
    child_count_ = 0;
    const Lane* scores = lanes_of(scores_);
    const int placements = count_ * lanes();
    for (int i = 0; i < score_blocks_; ++i) {
      const Vec limit = Vec::splat(static_cast<Lane>(threshold + static_cast<int>(ties > 0)));
      for (uint32_t bits = Vec::load(scores_[i]).below(limit); bits != 0; bits &= bits - 1) {
        const int at = i * kLanes + std::countr_zero(bits);
        if (scores[at] == threshold && ties-- <= 0) continue;
        const int parent = at < placements ? at / lanes() : at - placements;
        const int column = at < placements ? at % lanes() : kNone;
        const uint64_t key = at < placements ? column_key(column) * key_factor : deferral_key;
        admit({base_loss_ + scores[at], states_[parent].hash + key, parent, column});
      }
    }
  }

  // States with the same used columns, frontier images and deferred labels have the same future,
  // so the better one stays. A 64-bit hash stands for those three.
  void admit(const BeamState& child) {
    int* table = beam_.merge_table.data();
    const int mask = (1 << table_bits_) - 1;
    for (auto at = static_cast<int>(child.hash >> 40) & mask;; at = (at + 1) & mask) {
      if (table[at] == kNone) {
        table[at] = child_count_;
        children_[child_count_++] = child;
        return;
      }
      BeamState& known = children_[table[at]];
      if (known.hash == child.hash && std::abs(known.loss - child.loss) >= beam_.least_merged_gap) {
        if (child.loss < known.loss) known = child;
        return;
      }
    }
  }

  void grow_children(int level) {
    const int row = beam_.order->row_at(level);
    int64_t least = beam_.most_loss;
    for (int i = 0; i < child_count_; ++i) {
      const auto [loss, hash, parent, column] = children_[i];
      least = std::min(least, loss);
      Cell* body = next_bodies_ + i * stride_;
      for (int b = 0; b < stride_; ++b) Vec::load(bodies_[parent * stride_ + b]).store(body[b]);
      images_of(body)[row] = static_cast<Lane>(column);
      if (column == kNone) continue;
      Lane* unavailable = lanes_of(body);
      if (const int twin = beam_.next_twin[column]; twin != kNone) unavailable[twin] = 0;
      unavailable[column] = out_of_reach_;
      for (int s = 0; s < slots(); ++s) {
        lanes_of(body + blocks())[s * lanes() + lanes_of(d_.partner)[s * lanes() + column]] = 0;
      }
    }
    base_loss_ = least;
    count_ = child_count_;
    std::swap(bodies_, next_bodies_);
    std::swap(states_, children_);
  }

  // Takes the prices and the deferred rows' hopes out of each bound, which leaves the gain of the mapped rows.
  void finish() {
    const Lane* column_price = lanes_of(d_.guide.column);
    int64_t all_columns = 0;
    for (int column = 0; column < lanes(); ++column) all_columns += column_price[column];
    for (int i = 0; i < count_; ++i) {
      const Lane* images = images_of(bodies_ + i * stride_);
      int64_t unearned = all_columns;
      for (int row = 0; row < d_.rows; ++row) {
        unearned += images[row] == kNone ? beam_.deferred_gain[row] : -column_price[images[row]];
      }
      beam_.finalists[i] = {states_[i].loss, states_[i].loss + unearned, images};
    }
    beam_.finalist_count = count_;
  }

  const Dual<Lane> d_;
  Beam<Lane>& beam_;
  const int stride_;
  // Scores are exact up to the window. The frontier lowers one by at most the ceiling, so a score
  // that was capped at out_of_reach_ stays beyond the window.
  const Lane window_;
  const Lane out_of_reach_;
  Cell* bodies_;
  Cell* next_bodies_;
  Cell* const base_score_;
  Cell* const all_scores_;
  Cell* const scores_;
  BeamState* states_;
  BeamState* children_;
  int count_ = 0;
  int child_count_ = 0;
  int score_blocks_ = 0;
  int table_bits_ = 0;
  int64_t base_loss_ = 0;
  Lane last_threshold_ = static_cast<Lane>(d_.price_cap / 2 + 1);
  bool stays_open_ = false;
};

}  // namespace ged
