#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

// How pairs are cut into batches, which are padded to their largest pair.
namespace ged::mata {

// Where a pair's nodes are among the embedded ones.
struct PairNodes {
  int64_t first_row;
  int64_t rows;
  int64_t first_column;
  int64_t columns;
};

// The first batch of pairs that are sorted by their columns: at least one, and then those that keep the padding
// slight and the batch within `most_values`. A pair takes its matrix and `per_node` values for each node.
inline std::span<const PairNodes> first_batch(std::span<const PairNodes> pairs, int64_t most_values, int per_node) {
  const int64_t widest = pairs[0].columns + pairs[0].columns / 4 + 6;
  int64_t size = 1;
  for (; size < std::ssize(pairs); ++size) {
    const int64_t columns = pairs[size].columns;
    if (columns > widest || (size + 1) * columns * (columns + 2 * per_node) > most_values) break;
  }
  return pairs.first(size);
}

// Calls run(first, most_values) until all items are done. It returns how many it did, or throws OutOfMemory, which
// halves the limit for this batch and all later ones.
template <class OutOfMemory, class Run>
void in_shrinking_batches(size_t items, int64_t& most_values, Run run) {
  for (size_t done = 0; done < items;) {
    try {
      done += run(done, most_values);
    } catch (const OutOfMemory&) {
      if (most_values == 1) throw;
      most_values /= 2;
    }
  }
}

}  // namespace ged::mata
