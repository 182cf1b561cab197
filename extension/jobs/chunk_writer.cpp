#include "extension/jobs/chunk_writer.hpp"

#include "extension/server/own_tables.hpp"

namespace pg_ged {

void store_chunk(int64_t job, ged::job::Input input, int64_t number, std::string_view bytes) {
  run_as_owner("INSERT INTO @.ged_job_input VALUES ($1, $2, $3, $4)",
               {job, static_cast<int64_t>(input), number, Bytes{bytes}});
}

void ChunkWriter::add_row(std::span<const ged::job::Field> fields) {
  for (const ged::job::Field& field : fields) ged::job::append_field(chunk_, field);
  ++size_.rows;
  if (++chunk_rows_ == ged::job::kMostChunkRows || chunk_.size() >= ged::job::kChunkBytes) flush();
}

void ChunkWriter::add_pair(ged::job::NumberedPair pair) {
  chunk_.append(reinterpret_cast<const char*>(&pair), sizeof pair);
  ++size_.rows;
  if (++chunk_rows_ == ged::job::kChunkPairs) flush();
}

void ChunkWriter::flush() {
  if (chunk_rows_ == 0) return;
  store_chunk(job_, input_, size_.chunks++, chunk_);
  stored_bytes_ += chunk_.size();
  chunk_.clear();
  chunk_rows_ = 0;
}

ged::job::InputSize ChunkWriter::finish() {
  flush();
  return size_;
}

size_t ChunkWriter::memory_bytes() const {
  constexpr size_t kBytesAroundRow = 64;
  return stored_bytes_ + chunk_.size() + kBytesAroundRow * size_.rows;
}

std::string_view SharedGraphs::field_for(std::string_view graph) {
  constexpr size_t kMostSharedBytes = size_t{32} << 20;
  if (const auto known = references_.find(graph); known != references_.end()) return known->second;
  if (writer_.memory_bytes() >= kMostSharedBytes) return graph;
  const ged::job::Field field = graph;
  writer_.add_row({&field, 1});
  auto* copy = static_cast<char*>(arena_.allocate(graph.size(), 1));
  graph.copy(copy, graph.size());
  std::string reference = ged::job::reference_to(references_.size());
  return references_[{copy, graph.size()}] = std::move(reference);
}

}  // namespace pg_ged
