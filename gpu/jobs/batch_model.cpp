#include "gpu/jobs/batch_model.hpp"

#include "core/graph/codec.hpp"
#include "engine/training/network/batches.hpp"

namespace ged::engine {

void BatchModel::forget() {
  inference_->clear();
  numbers_.clear();
  graphs_.clear();
  weight_ = 0;
}

// Takes pairs until their new graphs reach the weight.
std::vector<BatchInference::Pair> BatchModel::embed_first(std::span<const EncodedPair> pairs, int64_t most_weight) {
  if (weight_ > most_weight) forget();
  const int64_t end_weight = weight_ + most_weight;
  std::vector<std::string_view> added;
  const auto number_of = [&](std::string_view graph) {
    if (const auto known = numbers_.find(graph); known != numbers_.end()) return known->second;
    // Its bytes count too, which bounds the host's memory.
    weight_ += decode_size(graph).nodes + 4 + std::ssize(graph) / 32;
    added.emplace_back(graphs_.emplace_back(graph));
    return numbers_[added.back()] = count_of(graphs_) - 1;
  };
  std::vector<BatchInference::Pair> numbered;
  for (size_t i = 0; i < pairs.size() && weight_ < end_weight; ++i)
    numbered.push_back({number_of(pairs[i].first), number_of(pairs[i].second)});
  inference_->add(added);
  return numbered;
}

template <class Result, class Infer>
std::vector<Result> BatchModel::in_pieces(std::span<const EncodedPair> pairs, Infer infer) {
  const std::lock_guard lock(mutex_);
  const Stopwatch inferring(job_, Stage::inference);
  std::vector<Result> results(pairs.size());
  mata::in_shrinking_batches<std::bad_alloc>(pairs.size(), most_weight_, [&](size_t first, int64_t most_weight) {
    try {
      std::vector<Result> piece = infer(embed_first(pairs.subspan(first), most_weight));
      std::ranges::move(piece, &results[first]);
      return piece.size();
    } catch (const std::bad_alloc&) {
      forget();
      throw;
    }
  });
  return results;
}

std::vector<mata::Candidates> BatchModel::candidates(std::span<const EncodedPair> pairs, int top_k) {
  return in_pieces<mata::Candidates>(pairs,
                                     [&](const auto& piece) { return inference_->candidates(piece, top_k); });
}

std::vector<double> BatchModel::predict(std::span<const EncodedPair> pairs) {
  return in_pieces<double>(pairs, [&](const auto& piece) { return inference_->predict(piece); });
}

}  // namespace ged::engine
