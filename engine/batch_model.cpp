#include "engine/batch_model.hpp"

#include "core/graph/codec.hpp"
#include "core/mata/network.hpp"
#include "engine/graph_batches.hpp"
#include "gpu/host/self_check.hpp"
#include "model_store/model.hpp"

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
  const auto infer_piece = [&](size_t first, int64_t most_weight) {
    try {
      std::vector<Result> piece = infer(embed_first(pairs.subspan(first), most_weight));
      std::ranges::move(piece, &results[first]);
      return piece.size();
    } catch (const std::bad_alloc&) {
      forget();
      if (most_weight == 1) throw DeviceFailure("the GPU has too little free memory for the model");
      throw;
    }
  };
  mata::in_shrinking_batches<std::bad_alloc>(pairs.size(), most_weight_, infer_piece);
  return results;
}

std::vector<Candidates> BatchModel::candidates(std::span<const EncodedPair> pairs, int top_k) {
  return in_pieces<Candidates>(pairs, [&](const auto& piece) { return inference_->candidates(piece, top_k); });
}

std::vector<double> BatchModel::predict(std::span<const EncodedPair> pairs) {
  return in_pieces<double>(pairs, [&](const auto& piece) { return inference_->predict(piece); });
}

void BatchModel::check_against(std::string_view model_file) {
  // Sums of floats differ with their order, by far less than this.
  constexpr double kTolerance = 0.01;
  const Model model = read_model(model_file, ModelKind::mata);
  const mata::Network network(model.vocabulary, model.tensors);
  std::deque<std::string> encoded;
  std::vector<EncodedPair> pairs;
  std::vector<double> expected;
  for (const gpu::CheckPair& pair : gpu::check_pairs()) {
    PreparedGraph a(pair.original);
    PreparedGraph b(pair.edited);
    expected.push_back(network.predict(network.embed(a), network.embed(b)));
    pairs.emplace_back(encoded.emplace_back(encode(pair.original)), encoded.emplace_back(encode(pair.edited)));
  }
  const auto agree = [](double a, double b) { return std::abs(a - b) <= kTolerance * (1 + std::abs(b)); };
  if (!std::ranges::equal(predict(pairs), expected, agree))
    throw DeviceFailure("the GPU failed its self-check: LibTorch's predictions are not the CPU's");
}

}  // namespace ged::engine
