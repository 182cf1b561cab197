#pragma once

#include <functional>

#include "engine/job.hpp"

// The pairs that ged_score is to score, in each of its forms. docs/formats.md gives their checkpoints.
namespace ged::engine {

struct ListedPair {
  std::string_view id;
  job::Field right_id;  // none if the pair has one id
  job::Field a;
  job::Field b;
};

// Pairs that follow each other. The job's thread handles only these, and leaves single pairs to the other threads.
struct PairRun {
  size_t count;
  std::function<ListedPair(size_t)> pair_at;  // it owns the pairs' bytes
  size_t pair_bytes;                          // a pair's share of those that the run keeps in memory, and its ids
  int64_t checkpoint;                         // before the first pair; each pair adds one
  double progress;                            // before the first pair
  double pair_progress;
};

using PairSink = std::function<void(PairRun)>;

// Gives the sink the pairs from the job's checkpoint on, and perhaps some before it.
void list_pairs(Job& job, const PairSink& sink);

}  // namespace ged::engine
