#pragma once

#include <memory_resource>
#include <span>
#include <unordered_map>

#include "protocol/settings.hpp"

// Storing a job's frozen input. All of it is on the C++ side.
namespace pg_ged {

void store_chunk(int64_t job, ged::job::Input input, int64_t number, std::string_view bytes);

class ChunkWriter {
 public:
  ChunkWriter(int64_t job, ged::job::Input input) : job_(job), input_(input) {}

  void add_row(std::span<const ged::job::Field> fields);
  // For Input::pairs.
  void add_pair(ged::job::NumberedPair pair);
  // Stores the last chunk.
  ged::job::InputSize finish();

  // What the rows so far would take in the memory of an engine.
  size_t memory_bytes() const;

 private:
  void flush();

  int64_t job_;
  ged::job::Input input_;
  std::string chunk_;
  int chunk_rows_ = 0;
  size_t stored_bytes_ = 0;
  ged::job::InputSize size_;
};

// Stores each distinct graph of a list of pairs once, as a row of Input::right, until those take 32 MB. Most lists
// repeat their graphs, and writing them out is most of the cost of freezing.
class SharedGraphs {
 public:
  explicit SharedGraphs(int64_t job) : writer_(job, ged::job::Input::right) {}

  // A reference to the graph, or the graph itself if there is no room for it.
  std::string_view field_for(std::string_view graph);
  ged::job::InputSize finish() { return writer_.finish(); }

 private:
  ChunkWriter writer_;
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::string_view, std::string> references_{&arena_};
};

}  // namespace pg_ged
