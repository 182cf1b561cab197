// ged_score: cuts the pairs into batches, and scores each on the GPU or the CPU.

#include <utility>

#include "engine/gpu.hpp"
#include "engine/hard_pairs.hpp"
#include "engine/pair_lists.hpp"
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

// Of a pair with a NULL graph, it stays empty.
struct Score {
  std::optional<double> distance;
  std::optional<Bounds> bounds;
  bool is_hard = false;
};

// What the GPU leaves stays empty.
void score_on_gpu(Gpu& gpu, std::span<const ListedPair> listed, std::span<Score> scores) {
  std::vector<EncodedPair> pairs;
  pairs.reserve(listed.size());
  for (const ListedPair& pair : listed) {
    if (pair.a && pair.b) pairs.emplace_back(*pair.a, *pair.b);
  }
  const std::vector<std::optional<double>> found = gpu.distances(pairs);
  for (size_t i = 0, next = 0; i < listed.size(); ++i) {
    if (listed[i].a && listed[i].b) scores[i].distance = found[next++];
  }
}

Score score_on_cpu(const Job& job, const JobMeasure& measure, const ListedPair& pair, TimeLimit limit) {
  Score score;
  score.is_hard = pair.a && pair.b && !finishes_within(limit, [&] {
                    if (job.settings().writes_bounds) {
                      score.bounds = measure.bounds(*pair.a, *pair.b);
                    } else {
                      score.distance = measure.between(*pair.a, *pair.b);
                    }
                  });
  return score;
}

void add_score(const Job& job, const ListedPair& pair, const Score& score, Results& results) {
  const auto append = [&](const auto& value) {
    pair.right_id ? append_row(results.rows, {pair.id, *pair.right_id}, value)
                  : append_row(results.rows, {pair.id}, value);
  };
  if (score.is_hard)
    return results.hard_pairs.push_back(stored_hard_pair({pair.id, pair.a}, {pair.right_id, pair.b}));
  job.settings().writes_bounds ? append(score.bounds) : append(score.distance);
}

Results score_batch(const Job& job, const JobMeasure& measure, Gpu* gpu, const PairBatch& batch) {
  const int threads = gpu != nullptr ? job.threads() : 1;
  std::vector<ListedPair> pairs(batch.count);
  parallel_for(threads, batch.pieces.size(), [&](size_t number) {
    const auto& [run, in_run, in_batch, count] = batch.pieces[number];
    for (size_t i = 0; i < count; ++i) pairs[in_batch + i] = run->pair_at(in_run + i);
  });
  std::vector<Score> scores(pairs.size());
  if (gpu != nullptr) score_on_gpu(*gpu, pairs, scores);
  parallel_for(threads, pairs.size(), [&](size_t i) {
    if (!scores[i].distance) scores[i] = score_on_cpu(job, measure, pairs[i], first_time_limit(measure));
  });
  std::vector<Results> of_pieces(batch.pieces.size());
  parallel_for(threads, batch.pieces.size(), [&](size_t number) {
    const PairBatch::Piece& piece = batch.pieces[number];
    for (size_t i = piece.in_batch; i < piece.in_batch + piece.count; ++i)
      add_score(job, pairs[i], scores[i], of_pieces[number]);
  });
  Results results;
  for (Results& of_piece : of_pieces) results.add(std::move(of_piece));
  return results;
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

void score_hard_pairs(Job& job, const JobMeasure& measure) {
  Pipeline pipeline(job, job.threads());
  settle_hard_pairs(job, pipeline, job.threads(), [&](std::span<const HardPair> group, TimeLimit limit) {
    for (const HardPair& hard : group) {
      pipeline.add(hard.task([&job, &measure, hard, limit] {
        const ListedPair pair{hard.side(0).id.value(), hard.side(1).id, hard.side(0).graph, hard.side(1).graph};
        Results results;
        add_score(job, pair, score_on_cpu(job, measure, pair, limit), results);
        return results;
      }));
    }
  });
}

}  // namespace

std::string run_scoring(Job& job) {
  const JobMeasure measure(job);
  run_with_gpu_if_any(job, measure, [&](Gpu* gpu) { score_pairs(job, measure, gpu); });
  if (job.hard_pair_count() > 0) score_hard_pairs(job, measure);
  return {};
}

}  // namespace ged::engine
