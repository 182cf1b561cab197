#pragma once

#include "core/simd/block.hpp"

namespace ged {

// Beyond these the callers settle for a limit. The choice must not depend on the instruction set.
inline constexpr int kMostAssignedEdges = 2;
inline constexpr int kMostAssignedSlots = 6;

// For a row's edges, whose offer(edge, slot) is never negative: returns the best sum of their offers in different
// slots, and gives the same without each slot. There are at least three slots.
template <class Vec, class Offer>
GED_ALWAYS_INLINE inline Vec best_in_distinct_slots(int edges, int slots, Offer offer, Vec* without) {
  for (int s = 0; s < slots; ++s) without[s] = Vec::splat(0);
  if (edges == 0) return Vec::splat(0);
  if (edges == 1) {
    for (int s = 0; s < slots; ++s) {
      const int first = s == 0 ? 1 : 0;
      without[s] = offer(0, first);
      for (int t = first + 1; t < slots; ++t) without[s] = t == s ? without[s] : without[s].max(offer(0, t));
    }
    return offer(0, 0).max(without[0]);
  }
  Vec with_all = Vec::splat(0);
  for (int t = 0; t < slots; ++t) {
    for (int u = 0; u < t; ++u) {
      const Vec both = (offer(0, t) + offer(1, u)).max(offer(0, u) + offer(1, t));
      with_all = with_all.max(both);
      for (int s = 0; s < slots; ++s) without[s] = s == t || s == u ? without[s] : without[s].max(both);
    }
  }
  return with_all;
}

}  // namespace ged
