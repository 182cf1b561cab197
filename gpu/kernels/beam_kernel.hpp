#pragma once

#include "gpu/kernels/partial_mapping.hpp"
#include "gpu/kernels/row_orders.hpp"

namespace ged::gpu {

// The children that one thread may put forward at a level.
inline constexpr int kChildrenPerThread = 4;
inline constexpr int kLossBins = 256;
inline constexpr int kMergeSlots = 1024;

// Shares its place with the descent's scratch memory. Two generations of partial mappings follow it.
template <class Team>
struct alignas(16) BeamMemory {
  template <class T, int Count>
  using Array = SharedArray<Team, T, Count>;

  Array<int, kBeamWidth> loss;
  Array<uint32_t, kBeamWidth> hash;

  Array<int, kChildrenPerThread * kBeamWidth> child;  // [rank][thread]: loss << 8 | column
  Array<uint32_t, kChildrenPerThread * kBeamWidth> child_hash;
  Array<int, kMergeSlots> merge_slots;
  Array<int, kLossBins> bins;
  Array<uint16_t, kBeamWidth> chosen;
  Var<Team, int> last_bin, room_in_last_bin, least_cut, best_finalist;

  Array<int, kMostNodes> least_loss;       // of each level's children
  Array<int, kMostNodes> deferral_loss;    // of each row
  Array<int16_t, kMostNodes> wanted_gain;  // of each row: its best, unless all columns are alike to it

  // For the row being mapped.
  Array<int, kMostNodes> opening;  // loss << 8 | column, were nothing around the column mapped
  Array<int, kMostNodes> sorted_opening;
  Array<uint8_t, kMostNodes> role;  // of each row: the label of its edge to this one, and kStaysOpen
};

GED_ANYWHERE int beam_bytes(int columns) {
  return static_cast<int>(sizeof(BeamMemory<AnyTeam>)) + 2 * kBeamWidth * 4 * mapping_words(columns);
}

struct BeamOutcome {
  int gain;       // of the best mapping, or -1
  int finalist;   // which one that is
  int least_cut;  // no state that was dropped for want of room had a smaller loss
};

// The beam of core/kernels/beam_kernel.hpp, which explains losses, deferral and merging, with a thread for each
// state. A thread scores only the columns that match an edge and the most promising others, and keeps its best
// few. The team then merges those, finds the cut from a histogram, and numbers the survivors with a scan.
template <class Team>
class TeamBeam {
 public:
  GED_KERNEL TeamBeam(const Team& team, const SharedPair<Team>& pair, const RowOrder<Team>& order,
                      SharedArray<Team, uint8_t, kMostNodes>& lower_twin, int offset, int most_loss)
      : team_(team),
        pair_(pair),
        order_(order),
        lower_twin_(lower_twin),
        memory_(*reinterpret_cast<BeamMemory<Team>*>(team.shared() + offset)),
        words_(mapping_words(pair.columns)),
        bodies_(shared_run<uint32_t>(team, offset + sizeof(BeamMemory<Team>), 2 * kBeamWidth * words_)),
        most_loss_(lesser(most_loss, kFarthest)) {}

  GED_KERNEL BeamOutcome run() {
    start();
    for (level_ = 0; level_ < pair_.rows && count_ > 0; ++level_) {
      // While the beam is narrow, several threads share a state.
      split_ = 0;
      while (split_ < 5 && count_ << (split_ + 1) <= kBeamWidth / 2) ++split_;
      team_.each(count_ << split_, [&](int thread) { expand(thread); });
      team_.each(kLossBins, [&](int bin) { memory_.bins[bin] = 0; });
      team_.sync();
      base_loss_ = memory_.least_loss[level_];
      team_.each(count_ << split_, [&](int thread) { merge(thread); });
      score_row(level_ + 1);
      team_.sync();
      count_ = select();
      team_.each(count_, [&](int state) { grow(state); });
      sort_openings(level_ + 1);
      team_.sync();
    }
    return finish();
  }

  GED_KERNEL PartialMapping<Team> finalist(int state) const { return mapping(pair_.rows, state); }

 private:
  static constexpr int kFarthest = 1 << 22;  // as a loss
  static constexpr int kNoChild = INT32_MAX;
  static constexpr int kStaysOpen = 0x80;
  static constexpr int kOpeningTries = 3;
  static constexpr int kMostMerit = (1 << 14) - 1;

  // A thread's best children in order, each as loss << 8 | column.
  struct BestChildren {
    int children[kChildrenPerThread];

    GED_KERNEL void admit(int child) {
      GED_UNROLL
      for (int i = 0; i < kChildrenPerThread; ++i) {
        const int known = children[i];
        children[i] = lesser(known, child);
        child = known == child ? kNoChild : greater(known, child);
      }
    }
  };

  GED_KERNEL PartialMapping<Team> mapping(int level, int state) const {
    return {pair_, bodies_.part(((level & 1) * kBeamWidth + state) * words_, words_)};
  }
  GED_KERNEL static uint32_t column_key(int column) { return scrambled(column); }
  GED_KERNEL static uint32_t row_key(int row) { return scrambled(kMostNodes + row) | 1; }
  GED_KERNEL static int merge_slot(uint32_t hash) { return static_cast<int>(hash * 0x9e3779b1U >> 22); }
  static_assert(kMergeSlots == 1 << 10 && kChildrenPerThread * kBeamWidth <= 1 << 10);

  GED_KERNEL void start() {
    team_.each(kMergeSlots, [&](int slot) { memory_.merge_slots[slot] = 0; });
    team_.each(pair_.rows, [&](int row) {
      int alone = pair_.row_floor;
      int best_gain = kRuledOut;
      int worst_gain = kGainCeiling;
      GED_NO_UNROLL
      for (int column = 0; column < pair_.columns; ++column) {
        alone = greater(alone, pair_.gain(row, column) - pair_.memory.certified_column_price[column]);
        best_gain = greater(best_gain, pair_.node_gain(row, column));
        worst_gain = lesser(worst_gain, pair_.node_gain(row, column));
      }
      memory_.deferral_loss[row] = pair_.memory.certified_row_price[row] - alone;
      memory_.wanted_gain[row] = greater(best_gain, worst_gain + 1);
      memory_.least_loss[row] = kFarthest;
      if (row > 0) return;
      mapping(0, 0).clear();
      memory_.loss[0] = 0;
      memory_.hash[0] = 0;
      memory_.least_cut = INT32_MAX;
      memory_.best_finalist = -1;
    });
    score_row(0);
    team_.sync();
    sort_openings(0);
    team_.sync();
  }

  // The parts of a child's loss that are the same for every parent.
  GED_KERNEL void score_row(int level) const {
    if (level == pair_.rows) return;
    const int row = order_.row_at[level];
    team_.each(pair_.columns + pair_.rows, [&](int at) {
      if (at < pair_.columns) {
        memory_.opening[at] = opening_loss(level, row, at) * 256 + at;
        return;
      }
      const PackedNode other = pair_.row(at - pair_.columns);
      int label = kNoEdge;
      bool stays_open = false;
      GED_NO_UNROLL
      for (int j = other.first_arc(); j < other.end_arc(); ++j) {
        const PackedArc arc = pair_.row_arc(j);
        if (arc.to() == row) label = arc.label();
        stays_open |= order_.level_of[arc.to()] > level;
      }
      memory_.role[at - pair_.columns] = label | (stays_open ? kStaysOpen : 0);
    });
  }

  GED_KERNEL int opening_loss(int level, int row, int column) const {
    const int gain = pair_.gain(row, column);
    if (gain == kRuledOut) return kFarthest;
    int loss = pair_.memory.certified_row_price[row] + pair_.memory.certified_column_price[column] - gain;
    bool stays_open = false;
    GED_NO_UNROLL
    for (int j = pair_.row(row).first_arc(); j < pair_.row(row).end_arc(); ++j) {
      if (order_.level_of[pair_.row_arc(j).to()] < level) continue;
      stays_open = true;
      loss -= pair_.arc_price(j, column);
    }
    const PackedNode node = pair_.column(column);
    GED_NO_UNROLL
    for (int s = node.first_arc(); stays_open && s < node.end_arc(); ++s) loss -= pair_.slot_price(row, s);
    return loss;
  }

  GED_KERNEL void sort_openings(int level) const {
    if (level == pair_.rows || (memory_.role[order_.row_at[level]] & kStaysOpen) == 0) return;
    team_.each(pair_.columns, [&](int column) {
      const int opening = memory_.opening[column];
      int rank = 0;
      for (int other = 0; other < pair_.columns; ++other)
        rank += static_cast<int>(memory_.opening[other] < opening);
      memory_.sorted_opening[rank] = opening;
    });
  }

  // Of a column's twins only the lowest free one is available.
  GED_KERNEL bool is_available(const PartialMapping<Team>& state, int column) const {
    if (!state.is_free(column)) return false;
    const int twin = lower_twin_[column];
    return twin == kNoNode || !state.is_free(twin);
  }

  // Each edge to a used column takes the prices that were paid for it, and gains if it matches.
  GED_KERNEL int child_at(const PartialMapping<Team>& state, int row, bool stays_open, int column) const {
    const PackedNode node = pair_.column(column);
    int loss = 0;
    GED_NO_UNROLL
    for (int s = node.first_arc(); s < node.end_arc(); ++s) {
      const PackedArc slot = pair_.column_arc(s);
      const int other = state.row_of(slot.to());
      if (other == kNoNode) continue;
      const int role = memory_.role[other];
      if (stays_open) loss += pair_.slot_price(row, s);
      if ((role & kStaysOpen) != 0) loss += pair_.slot_price(other, slot.reverse());
      loss -= greater(0, pair_.edge_gain(role & ~kStaysOpen, slot.label()));
    }
    return memory_.opening[column] + loss * 256;
  }

  // Children that match an edge to a mapped row. Adds what that row gives up to `loss`, whichever column this one
  // takes, and takes it out of the hash if this row is its last neighbour.
  GED_KERNEL void follow_edges(const PartialMapping<Team>& state, int row, bool stays_open, int share, int& loss,
                               uint32_t& hash, BestChildren& best) const {
    const PackedNode node = pair_.row(row);
    GED_NO_UNROLL
    for (int j = node.first_arc(); j < node.end_arc(); ++j) {
      const PackedArc arc = pair_.row_arc(j);
      const int image = order_.level_of[arc.to()] < level_ ? state.column_of(arc.to()) : kNoNode;
      if (image == kNoNode) continue;
      const bool closes = (memory_.role[arc.to()] & kStaysOpen) == 0;
      loss += pair_.arc_price(arc.reverse(), image);
      if (closes) hash -= column_key(image) * row_key(arc.to());
      const PackedNode around = pair_.column(image);
      GED_NO_UNROLL
      for (int s = around.first_arc(); s < around.end_arc(); ++s) {
        const int column = pair_.column_arc(s).to();
        if (closes && state.is_free(column)) loss += pair_.slot_price(arc.to(), s);
        if ((s & ((1 << split_) - 1)) != share || !is_available(state, column)) continue;
        best.admit(child_at(state, row, stays_open, column));
      }
    }
  }

  // Children that match no edge yet. Returns the least loss of those that were not looked at.
  GED_KERNEL int open_elsewhere(const PartialMapping<Team>& state, int row, int share, int room,
                                BestChildren& best) const {
    int tries = kOpeningTries;
    GED_NO_UNROLL
    for (int rank = share; rank < pair_.columns; rank += 1 << split_) {
      const int opening = memory_.sorted_opening[rank];
      if (tries == 0 || opening >> 8 > room || opening > best.children[kChildrenPerThread - 1]) return opening >> 8;
      if (!is_available(state, opening & 0xff)) continue;
      best.admit(child_at(state, row, true, opening & 0xff));
      --tries;
    }
    return kFarthest;
  }

  GED_KERNEL void expand(int thread) const {
    const int parent = thread >> split_;
    const int share = thread - (parent << split_);
    const int row = order_.row_at[level_];
    const bool stays_open = (memory_.role[row] & kStaysOpen) != 0;
    const PartialMapping<Team> state = mapping(level_, parent);
    int loss = memory_.loss[parent];
    uint32_t hash = memory_.hash[parent];
    BestChildren best;
    GED_UNROLL
    for (int i = 0; i < kChildrenPerThread; ++i) best.children[i] = kNoChild;
    if (share == 0) best.admit(memory_.deferral_loss[row] * 256 + kNoNode);
    follow_edges(state, row, stays_open, share, loss, hash, best);
    const int room = most_loss_ - loss;
    const int unseen = stays_open ? open_elsewhere(state, row, share, room, best) : kFarthest;
    const int cut = lesser(unseen, best.children[kChildrenPerThread - 1] >> 8);
    if (cut <= room) Team::lower(memory_.least_cut, loss + cut);
    if (best.children[0] >> 8 <= room) Team::lower(memory_.least_loss[level_], loss + (best.children[0] >> 8));

    const uint32_t factor = stays_open ? row_key(row) + 1 : 1;
    const uint32_t deferral_key = scrambled(2 * kMostNodes + pair_.row(row).label() + 256 * deferred_gain_of(row));
    GED_UNROLL
    for (int i = 0; i < kChildrenPerThread; ++i) {
      const int at = i * kBeamWidth + thread;
      const int column = best.children[i] & 0xff;
      const bool lives = best.children[i] >> 8 <= room && best.children[i] >> 8 < kFarthest / 2;
      const int child = lives ? best.children[i] + loss * 256 : kNoChild;
      memory_.child[at] = child;
      if (!lives) continue;
      const uint32_t child_hash = hash + (column == kNoNode ? deferral_key : column_key(column) * factor);
      memory_.child_hash[at] = child_hash;
      // The level in the top bits outranks whatever earlier levels left in the slot.
      const int merit = kMostMerit - clamped((child >> 8) - base_loss_, 0, kMostMerit);
      Team::raise(memory_.merge_slots[merge_slot(child_hash)], level_ << 24 | merit << 10 | at);
    }
  }

  // The most that a deferred row can gain.
  GED_KERNEL int deferred_gain_of(int row) const {
    return pair_.memory.certified_row_price[row] - memory_.deferral_loss[row];
  }

  GED_KERNEL int bin_of(int child) const {
    return lesser(((child >> 8) - base_loss_) >> bin_shift(), kLossBins - 1);
  }
  // The bins span a few typical gains.
  GED_KERNEL int bin_shift() const { return pair_.typical_gain < 128 ? 0 : pair_.typical_gain < 1536 ? 3 : 5; }

  // A child gives way to the best in its slot if that has the same future. One that loses its slot to a stranger
  // stays, and may be merged at a later level.
  GED_KERNEL void merge(int thread) const {
    GED_UNROLL
    for (int i = 0; i < kChildrenPerThread; ++i) {
      const int at = i * kBeamWidth + thread;
      const int child = memory_.child[at];
      if (child == kNoChild) return;
      const uint32_t hash = memory_.child_hash[at];
      const int best = memory_.merge_slots[merge_slot(hash)] & 0x3ff;
      if (best != at && memory_.child_hash[best] == hash) {
        memory_.child[at] = kNoChild;
      } else {
        Team::add(memory_.bins[bin_of(child)], 1);
      }
    }
  }

  // Chooses the children of the lowest bins, and of the last bin those of the first threads. Returns how many.
  GED_KERNEL int select() const {
    const int children = team_.scan(
        kLossBins, [&](int bin) { return int{memory_.bins[bin]}; },
        [&](int bin, int before, int count) {
          if (before > kBeamWidth || before + count <= kBeamWidth) return;
          memory_.last_bin = bin;
          memory_.room_in_last_bin = kBeamWidth - before;
          Team::lower(memory_.least_cut, base_loss_ + (bin << bin_shift()));
        });
    const int last_bin = children > kBeamWidth ? int{memory_.last_bin} : kLossBins;
    const int room = children > kBeamWidth ? int{memory_.room_in_last_bin} : 0;
    // The sure children count in the low half of a number, and those of the last bin in the high half.
    const auto weight = [&](int at) {
      const int child = memory_.child[at];
      return child == kNoChild || bin_of(child) > last_bin ? 0 : bin_of(child) < last_bin ? 1 : 1 << 16;
    };
    team_.scan(
        count_ << split_,
        [&](int thread) {
          int sum = 0;
          GED_UNROLL
          for (int i = 0; i < kChildrenPerThread; ++i) sum += weight(i * kBeamWidth + thread);
          return sum;
        },
        [&](int thread, int before, int /*sum*/) {
          GED_UNROLL
          for (int i = 0; i < kChildrenPerThread; ++i) {
            const int own = weight(i * kBeamWidth + thread);
            if (own == 1 || (own > 1 && before >> 16 < room)) {
              memory_.chosen[(before & 0xffff) + lesser(before >> 16, room)] = i * kBeamWidth + thread;
            }
            before += own;
          }
        });
    return lesser(children, kBeamWidth);
  }

  GED_KERNEL void grow(int state) const {
    const int at = memory_.chosen[state];
    const int child = memory_.child[at];
    const PartialMapping<Team> grown = mapping(level_ + 1, state);
    grown.copy(mapping(level_, at % kBeamWidth >> split_));
    if ((child & 0xff) != kNoNode) grown.map(order_.row_at[level_], child & 0xff);
    memory_.loss[state] = child >> 8;
    memory_.hash[state] = uint32_t{memory_.child_hash[at]};
  }

  GED_KERNEL BeamOutcome finish() const {
    team_.each(count_, [&](int state) {
      const PartialMapping<Team> whole = finalist(state);
      whole.complete(memory_.wanted_gain);
      Team::raise(memory_.best_finalist, greater(0, whole.gain()) * kBeamWidth + state);
    });
    team_.sync();
    const int best = memory_.best_finalist;
    return {best < 0 ? -1 : best / kBeamWidth, best % kBeamWidth, memory_.least_cut};
  }

  const Team& team_;
  const SharedPair<Team>& pair_;
  const RowOrder<Team> order_;
  SharedArray<Team, uint8_t, kMostNodes>& lower_twin_;
  BeamMemory<Team>& memory_;
  const int words_;
  const SharedRun<Team, uint32_t> bodies_;
  const int most_loss_;
  int level_ = 0;
  int count_ = 1;
  int split_ = 0;  // 2^split_ threads work on each state
  int base_loss_ = 0;
};

}  // namespace ged::gpu
