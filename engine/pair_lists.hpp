#pragma once

#include <functional>
#include <memory>

#include "engine/job.hpp"

// The pairs that ged_score is to score, in each of its forms. docs/formats.md gives their checkpoints.
namespace ged::engine {

struct ListedPair {
  std::string_view id;
  job::Field right_id;  // none if the pair has one id
  job::Field a;
  job::Field b;
};

// Where a pair is in the job.
struct PairPlace {
  const std::shared_ptr<const void>& owner;  // of the pair's bytes
  size_t bytes;                              // the pair's share of those that do not last for the whole job
  int64_t checkpoint;                        // once the pair is written
  double progress;
};

using PairSink = std::function<void(const ListedPair&, const PairPlace&)>;

// Gives the sink each pair from the job's checkpoint on.
void list_pairs(Job& job, const PairSink& sink);

}  // namespace ged::engine
