// ged_score: cuts the pairs into batches, and scores each on the GPU or the CPU.

#include <utility>

#include "engine/pair_lists.hpp"
#include "engine/parallel.hpp"
#include "engine/pipeline.hpp"
#include "gpu/jobs/gpu.hpp"

namespace ged::engine {
namespace {

// Few, so that the threads end together.
constexpr size_t kCpuTaskPairs = 8;
constexpr size_t kMostTaskBytes = size_t{12} << 20;

struct PairBatch {
  std::vector<std::shared_ptr<const void>> owners;
  std::vector<ListedPair> pairs;
  size_t bytes = 0;
  int64_t checkpoint = 0;
  double progress = 0;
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
  pairs.reserve(listed.size());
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
  for (size_t i = 0; i < pairs.size(); ++i) {
    const ListedPair& pair = pairs[i];
    pair.right_id ? append_row(rows, {pair.id, *pair.right_id}, distances[i])
                  : append_row(rows, {pair.id}, distances[i]);
  }
  return rows;
}

void score_pairs(Job& job, const Evaluator& evaluator, Gpu* gpu) {
  Pipeline pipeline(job, gpu != nullptr ? Gpu::kDrivers : job.threads());
  const size_t most_pairs = gpu != nullptr ? Gpu::kBatchPairs : kCpuTaskPairs;
  PairBatch batch;
  const auto submit = [&] {
    Pipeline::Task task{nullptr, batch.bytes, batch.checkpoint, batch.progress};
    task.work = [&job, &evaluator, gpu, full = std::exchange(batch, {})] {
      return score_batch(job, evaluator, gpu, full.pairs);
    };
    pipeline.add(std::move(task));
  };
  list_pairs(job, [&](const ListedPair& pair, const PairPlace& place) {
    if (batch.pairs.empty()) batch.pairs.reserve(most_pairs);
    if (batch.owners.empty() || batch.owners.back() != place.owner) batch.owners.push_back(place.owner);
    batch.pairs.push_back(pair);
    // The ids take room again in the result.
    batch.bytes += sizeof pair + place.bytes + pair.id.size() + pair.right_id.value_or("").size();
    batch.checkpoint = place.checkpoint;
    batch.progress = place.progress;
    if (batch.pairs.size() == most_pairs || batch.bytes >= kMostTaskBytes) submit();
  });
  if (!batch.pairs.empty()) submit();
  pipeline.drain();
}

}  // namespace

std::string run_scoring(Job& job) {
  const Evaluator evaluator(job);
  run_with_gpu_if_any(job, evaluator, [&](Gpu* gpu) { score_pairs(job, evaluator, gpu); });
  return {};
}

}  // namespace ged::engine
