#pragma once

#include <span>

#include "core/search/cascade.hpp"
#include "engine/job.hpp"

namespace ged::engine {

// Some chunks of a join's input, with the summaries that rule most pairs out. Rows are in order of size.
class Tile {
 public:
  struct Row {
    std::string_view id;
    std::string_view graph;
    int64_t position;  // in the input: its chunk times kMostChunkRows, plus its row there
  };
  struct Range {
    int begin;
    int end;
  };

  Tile(Job& job, Input input, int64_t first_chunk, int64_t end_chunk, bool keeps_graphs);

  int size() const { return count_of(rows_); }
  size_t byte_count() const { return byte_count_; }
  const Row& operator[](int row) const { return rows_[row]; }
  const Signature& signature(int row) const { return signatures_[row]; }
  const Sketch& sketch(int row) const { return sketches_[row]; }
  // Empty unless the tile keeps its graphs decoded, as the GPU's filter needs them.
  std::span<const Graph* const> graphs() const { return graph_pointers_; }

  int size_at(int row) const { return sizes_[row]; }
  // No other row's size lets it be within the limit of the cascade's query.
  Range near_in_size(const Cascade& cascade, double limit) const;

 private:
  std::vector<Chunk> chunks_;
  size_t byte_count_ = 0;
  std::vector<Row> rows_;
  std::vector<int> sizes_;
  std::vector<Signature> signatures_;
  std::vector<Sketch> sketches_;
  std::vector<Graph> graphs_;
  std::vector<const Graph*> graph_pointers_;
};

}  // namespace ged::engine
