// ged_score. Its checkpoint is the position of the next pair: its chunk times kMostChunkRows, plus its row there.

#include "engine/parallel.hpp"
#include "engine/pipeline.hpp"
#include "gpu/jobs/gpu.hpp"

namespace ged::engine {
namespace {

// Few, so that the threads end together.
constexpr size_t kCpuTaskPairs = 8;
constexpr size_t kMostTaskBytes = size_t{12} << 20;

struct ListedPair {
  std::string_view id;
  job::Field a;
  job::Field b;
};

struct PairBatch {
  std::vector<std::shared_ptr<const Chunk>> chunks;
  std::vector<ListedPair> pairs;
  size_t bytes = 0;
};

using Distances = std::vector<std::optional<double>>;

std::optional<double> score_on_cpu(const Evaluator& evaluator, const ListedPair& pair) {
  thread_local LoadedGraph a;
  thread_local LoadedGraph b;
  if (!pair.a || !pair.b) return std::nullopt;
  return evaluator.between(a.load(*pair.a), b.load(*pair.b));
}

// What the GPU leaves stays empty.
Distances score_on_gpu(Gpu& gpu, std::span<const ListedPair> listed) {
  std::vector<EncodedPair> pairs;
  for (const ListedPair& pair : listed) {
    if (pair.a && pair.b) pairs.emplace_back(*pair.a, *pair.b);
  }
  const Distances found = gpu.distances(pairs);
  Distances distances(listed.size());
  for (size_t i = 0, next = 0; i < listed.size(); ++i) {
    if (listed[i].a && listed[i].b) distances[i] = found[next++];
  }
  return distances;
}

std::string score_batch(const Job& job, const Evaluator& evaluator, Gpu* gpu, std::span<const ListedPair> pairs) {
  Distances distances = gpu != nullptr ? score_on_gpu(*gpu, pairs) : Distances(pairs.size());
  parallel_for(gpu != nullptr ? job.threads() : 1, pairs.size(), [&](size_t i) {
    if (!distances[i]) distances[i] = score_on_cpu(evaluator, pairs[i]);
  });
  std::string rows;
  for (size_t i = 0; i < pairs.size(); ++i) append_row(rows, {pairs[i].id}, distances[i]);
  return rows;
}

}  // namespace

std::string run_scoring(Job& job) {
  const Evaluator evaluator(job);
  const std::unique_ptr<Gpu> gpu = Gpu::open(job, evaluator);
  Pipeline pipeline(job, gpu ? Gpu::kDrivers : job.threads());
  const int64_t resumed_at = job.checkpoint();
  const int64_t chunks = job.chunk_count(Input::left);

  PairBatch batch;
  for (int64_t number = resumed_at / job::kMostChunkRows; number < chunks; ++number) {
    const auto chunk = std::make_shared<const Chunk>(job.read(Input::left, number, 3));
    const int64_t start = number * job::kMostChunkRows;
    for (int row = static_cast<int>(std::max<int64_t>(resumed_at - start, 0)); row < chunk->row_count(); ++row) {
      if (batch.chunks.empty() || batch.chunks.back() != chunk) batch.chunks.push_back(chunk);
      batch.pairs.push_back({chunk->at(row, 0).value(), chunk->at(row, 1), chunk->at(row, 2)});
      batch.bytes += chunk->byte_count() / chunk->row_count();
      const bool is_last = number + 1 == chunks && row + 1 == chunk->row_count();
      if (!is_last && batch.pairs.size() < (gpu ? Gpu::kBatchPairs : kCpuTaskPairs) && batch.bytes < kMostTaskBytes)
        continue;
      const size_t bytes = batch.bytes;
      pipeline.add(
          {[&, full = std::exchange(batch, {})] { return score_batch(job, evaluator, gpu.get(), full.pairs); },
           bytes, start + row + 1, (number + (row + 1.0) / chunk->row_count()) / chunks});
    }
  }
  pipeline.drain();
  return {};
}

}  // namespace ged::engine
