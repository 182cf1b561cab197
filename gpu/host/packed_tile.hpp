#pragma once

#include "gpu/host/batches.hpp"

namespace ged::gpu {

// The graphs of one side of the filter, packed once, and cut into strips that fit a batch.
class PackedTile {
 public:
  enum class Side { left, right };
  struct Strip {
    int first;
    int count;
    int first_word;
    int words;
    int most_arcs;  // of one graph
  };

  PackedTile(const Workplace& workplace, std::span<const FilterRow> rows, Side side, int most_in_strip);

  int size() const { return count_of(entries_); }
  size_t byte_count() const { return sizeof(FilterEntry) * entries_.size() + sizeof(uint32_t) * words_.size(); }
  const std::vector<Strip>& strips() const { return strips_; }

  void copy(const Strip& strip, FilterEntry* entries, uint32_t* words, int first_word) const;
  // Of the left side.
  std::span<const FilterQuery> queries_of(const Strip& strip) const {
    return {&queries_[strip.first], size_t(strip.count)};
  }

 private:
  void cut_strips(int most_in_strip, int most_bytes);

  std::vector<FilterEntry> entries_;
  std::vector<FilterQuery> queries_;
  std::vector<uint32_t> words_;
  std::vector<Strip> strips_;
};

}  // namespace ged::gpu
