// ged_score: cuts the pairs into batches, and scores each on the GPU or the CPU.

#include <utility>

#include "engine/gpu.hpp"
#include "engine/pair_lists.hpp"
#include "engine/pipeline.hpp"
#include "threads/parallel.hpp"

namespace ged::engine {
namespace {

// Few, so that the threads end together.
constexpr size_t kCpuTaskPairs = 8;
constexpr size_t kMostTaskBytes = size_t{12} << 20;

// The threads share out a GPU's batch in pieces of this many.
constexpr size_t kMostPiecePairs = 1024;

struct PairBatch {
  struct Piece {
    std::shared_ptr<const PairRun> run;
    size_t in_run;
    size_t in_batch;
    size_t count;
  };

  std::vector<Piece> pieces;
  size_t count = 0;
  size_t bytes = 0;
  int64_t checkpoint = 0;
  double progress = 0;
};

using Distances = std::vector<std::optional<double>>;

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

std::string score_batch(const Job& job, const JobMeasure& measure, Gpu* gpu, const PairBatch& batch) {
  const int threads = gpu != nullptr ? job.threads() : 1;
  std::vector<ListedPair> pairs(batch.count);
  parallel_for(threads, batch.pieces.size(), [&](size_t number) {
    const auto& [run, in_run, in_batch, count] = batch.pieces[number];
    for (size_t i = 0; i < count; ++i) pairs[in_batch + i] = run->pair_at(in_run + i);
  });
  Distances distances = gpu != nullptr ? score_on_gpu(*gpu, pairs) : Distances(pairs.size());
  parallel_for(threads, pairs.size(), [&](size_t i) {
    if (!distances[i] && pairs[i].a && pairs[i].b) distances[i] = measure.between(*pairs[i].a, *pairs[i].b);
  });
  std::vector<std::string> rows(batch.pieces.size());
  parallel_for(threads, batch.pieces.size(), [&](size_t number) {
    const PairBatch::Piece& piece = batch.pieces[number];
    for (size_t i = piece.in_batch; i < piece.in_batch + piece.count; ++i) {
      const ListedPair& pair = pairs[i];
      pair.right_id ? append_row(rows[number], {pair.id, *pair.right_id}, distances[i])
                    : append_row(rows[number], {pair.id}, distances[i]);
    }
  });
  std::string all_rows;
  for (const std::string& of_piece : rows) all_rows += of_piece;
  return all_rows;
}

void score_pairs(Job& job, const JobMeasure& measure, Gpu* gpu) {
  Pipeline pipeline(job, gpu != nullptr ? Gpu::kDrivers : job.threads());
  const size_t most_pairs = gpu != nullptr ? Gpu::kBatchPairs : kCpuTaskPairs;
  PairBatch batch;
  const auto submit = [&] {
    Pipeline::Task task{nullptr, batch.bytes, batch.checkpoint, batch.progress};
    task.work = [&job, &measure, gpu, full = std::exchange(batch, {})] {
      return score_batch(job, measure, gpu, full);
    };
    pipeline.add(std::move(task));
  };
  list_pairs(job, [&, resumed_at = job.checkpoint()](PairRun listed) {
    const auto run = std::make_shared<const PairRun>(std::move(listed));
    const size_t pair_bytes = sizeof(ListedPair) + run->pair_bytes;
    for (size_t done = std::max<int64_t>(0, resumed_at - run->checkpoint); done < run->count;) {
      const size_t room = std::min(most_pairs - batch.count, (kMostTaskBytes - batch.bytes) / pair_bytes + 1);
      const size_t count = std::min({run->count - done, room, kMostPiecePairs});
      batch.pieces.push_back({run, done, batch.count, count});
      done += count;
      batch.count += count;
      batch.bytes += count * pair_bytes;
      batch.checkpoint = run->checkpoint + static_cast<int64_t>(done);
      batch.progress = run->progress + static_cast<double>(done) * run->pair_progress;
      if (batch.count == most_pairs || batch.bytes >= kMostTaskBytes) submit();
    }
  });
  if (batch.count > 0) submit();
  pipeline.drain();
}

}  // namespace

std::string run_scoring(Job& job) {
  const JobMeasure measure(job);
  run_with_gpu_if_any(job, measure, [&](Gpu* gpu) { score_pairs(job, measure, gpu); });
  return {};
}

}  // namespace ged::engine
