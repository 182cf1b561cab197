#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "engine/job.hpp"
#include "engine/torch_interface.hpp"

namespace ged::engine {

using EncodedPair = std::pair<std::string_view, std::string_view>;

// A model on LibTorch's device, which embeds a graph only the first time that the job meets it. Past about two
// million nodes, or when the device is full, it forgets them all. Threads may share one.
class BatchModel {
 public:
  BatchModel(Job& job, std::unique_ptr<BatchInference> inference) : job_(job), inference_(std::move(inference)) {}

  std::vector<Candidates> candidates(std::span<const EncodedPair> pairs, int top_k);
  std::vector<double> predict(std::span<const EncodedPair> pairs);

  // Throws DeviceFailure unless it predicts for the built-in pairs what the CPU does with this file.
  void check_against(std::string_view model_file);

 private:
  template <class Result, class Infer>
  std::vector<Result> in_pieces(std::span<const EncodedPair> pairs, Infer infer);
  std::vector<BatchInference::Pair> embed_first(std::span<const EncodedPair> pairs, int64_t most_weight);
  void forget();

  Job& job_;
  std::mutex mutex_;
  std::unique_ptr<BatchInference> inference_;
  std::deque<std::string> graphs_;
  std::unordered_map<std::string_view, int> numbers_;
  int64_t weight_ = 0;  // of those graphs, in nodes
  int64_t most_weight_ = int64_t{1} << 21;
};

}  // namespace ged::engine
