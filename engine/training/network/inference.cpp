#include "core/error.hpp"
#include "core/search/operand.hpp"
#include "engine/training/network/fitting.hpp"
#include "engine/training/network/segcn.hpp"
#include "model_store/model.hpp"
#include "threads/parallel.hpp"

namespace ged::mata {
namespace {

// The values in a batch's largest tensor: what stays in a processor's cache, and what keeps a GPU busy.
constexpr int64_t kCpuBatchValues = int64_t{1} << 20;
constexpr int64_t kCudaBatchValues = int64_t{1} << 27;

void make_room(at::Tensor& table, int64_t used_rows, int64_t rows) {
  if (rows <= table.size(0)) return;
  const at::Tensor larger = at::empty({std::max(rows, table.size(0) * 3 / 2), kChannels}, table.options());
  larger.narrow(0, 0, used_rows).copy_(table.narrow(0, 0, used_rows));
  table = larger;
}

// greedy_top_k() on [row][column][pair] scores. Returns [pair][row][round] on the CPU.
at::Tensor greedy_rounds(const at::Tensor& scores, const PairBatch& pairs, int64_t rounds) {
  const at::Tensor by_column = (kMaxNodes - 1) - at::arange(scores.size(1), scores.options().dtype(at::kInt));
  const at::Tensor ranks = scores.view(at::kInt).bitwise_right_shift(1).bitwise_and_(kScoreBits);
  ranks.add_(by_column.unsqueeze(1)).masked_fill_(pairs.has_column.logical_not(), INT32_MIN);
  const at::Tensor chosen = at::empty({rounds, scores.size(0), 1, scores.size(2)}, pairs.rows.options());
  const at::Tensor free_bits = at::empty_like(ranks[0]);
  for (int64_t round = 0; round < rounds; ++round) {
    free_bits.fill_(kFreeColumnBit);
    for (int64_t row = 0; row < scores.size(0); ++row) {
      at::Tensor columns = chosen[round][row];
      free_bits.scatter_(0, at::argmax_out(columns, ranks[row] + free_bits, 0, true), 0);
    }
    ranks.scatter_(1, chosen[round], INT32_MIN);
  }
  return chosen.squeeze(2).permute({2, 1, 0}).to(at::kShort).contiguous().cpu();
}

class TorchInference : public BatchInference {
 public:
  TorchInference(const Model& model, at::Device device, int threads)
      : vocabulary_(model.vocabulary),
        device_(device),
        threads_(threads),
        network_(weights_of(model, at::kFloat)),
        encoder_(weights_of(model, at::kDouble)),
        most_values_(device.is_cuda() ? kCudaBatchValues : kCpuBatchValues) {
    TorchInference::clear();
  }

  void clear() override {
    profiles_.clear();
    first_node_.assign(1, 0);
    with_torch([&] {
      nodes_ = at::empty({0, kChannels}, at::device(device_));
      pooled_ = at::empty_like(nodes_);
    });
  }

  void add(std::span<const std::string_view> graphs) override {
    const int64_t known = count_of(profiles_);
    profiles_.resize(known + graphs.size());
    for (const std::string_view graph : graphs)
      first_node_.push_back(first_node_.back() + decode_size(graph).nodes);
    on_device([&] {
      make_room(nodes_, first_node_[known], first_node_.back());
      make_room(pooled_, known, count_of(profiles_));
    });
    in_batches(graphs.size(), [&](size_t first, int64_t most_values) {
      size_t end = first;
      // An arc takes far less memory than a node, but dense graphs have many.
      for (int64_t values = 0; end < graphs.size() && values < most_values; ++end) {
        const auto [nodes, edges] = decode_size(graphs[end]);
        values += 8 * (kChannels * (nodes + 1) + 2 * edges);
      }
      embed_batch(graphs.subspan(first, end - first), known + static_cast<int64_t>(first));
      return end - first;
    });
  }

  std::vector<Candidates> candidates(std::span<const Pair> pairs, int top_k) override {
    std::vector<Candidates> found(pairs.size());
    std::vector<PairNodes> posed;
    std::vector<std::pair<int, int>> by_columns;
    for (int place = 0; place < count_of(pairs); ++place) {
      auto [rows, columns] = pairs[place];
      const bool b_gives_rows = profiles_[columns] < profiles_[rows];
      if (b_gives_rows) std::swap(rows, columns);
      posed.push_back({first_node_[rows], profiles_[rows].nodes, first_node_[columns], profiles_[columns].nodes});
      found[place] = {b_gives_rows, std::min(top_k, profiles_[columns].nodes), {}};
      if (profiles_[rows].nodes > 0) by_columns.emplace_back(profiles_[columns].nodes, place);
    }
    std::ranges::sort(by_columns);
    std::vector<PairNodes> sorted(by_columns.size());
    std::ranges::transform(by_columns, sorted.begin(), [&](const auto& entry) { return posed[entry.second]; });

    in_batches(sorted.size(), [&](size_t first, int64_t most_values) {
      const auto batch = first_batch(std::span(sorted).subspan(first), most_values, kChannels);
      const at::Tensor chosen = choose(batch, top_k);
      const auto of_pair = chosen.accessor<int16_t, 3>();
      for (int i = 0; i < count_of(batch); ++i) {
        Candidates& candidates = found[by_columns[first + i].second];
        candidates.columns.resize(batch[i].rows * candidates.per_row);
        for (int row = 0; row < batch[i].rows; ++row)
          std::copy_n(of_pair[i][row].data(), candidates.per_row, &candidates.columns[row * candidates.per_row]);
      }
      return batch.size();
    });
    return found;
  }

  std::vector<double> predict(std::span<const Pair> pairs) override {
    std::vector<double> distances(pairs.size());
    in_batches(pairs.size(), [&](size_t first, int64_t most_values) {
      const size_t size = std::min<size_t>(pairs.size() - first, 1 + most_values / (4 * kChannels));
      std::vector<int64_t> places;
      for (const Pair& pair : pairs.subspan(first, size)) places.insert(places.end(), {pair.a, pair.b});
      const at::Tensor sides = tensor_on(device_, places, {-1, 2}).t().contiguous();
      const at::Tensor logits = network_.compare(pooled_, sides[0], pooled_, sides[1]).cpu();
      const float* logit = logits.data_ptr<float>();
      for (size_t i = first; i < first + size; ++i)
        distances[i] = predicted_distance(*logit++, profiles_[pairs[i].a], profiles_[pairs[i].b]);
      return size;
    });
    return distances;
  }

 private:
  Segcn::Weights weights_of(const Model& model, at::ScalarType type) const {
    Segcn::Weights weights;
    for (const auto& [name, tensor] : model.tensors)
      weights[name] = tensor_on(device_, tensor.values, tensor.shape).to(type);
    return weights;
  }

  template <class Run>
  static void on_device(Run run) {
    try {
      run();
    } catch (const c10::OutOfMemoryError&) {
      throw std::bad_alloc();
    } catch (const c10::Error& error) {
      throw failure_of_torch(error);
    }
  }

  template <class Run>
  void in_batches(size_t items, Run run) {
    on_device([&] { in_shrinking_batches<c10::OutOfMemoryError>(items, most_values_, run); });
  }

  void embed_batch(std::span<const std::string_view> graphs, int64_t first) {
    std::vector<Features> features(graphs.size());
    std::vector<const Features*> listed(graphs.size());
    parallel_for(threads_, graphs.size(), [&](size_t graph) {
      thread_local InvariantOrder workspace;
      thread_local PreparedGraph prepared;
      prepared.load(graphs[graph]);
      features[graph] = features_of(prepared.ordered(workspace).graph(), vocabulary_);
      listed[graph] = &features[graph];
      profiles_[first + graph] = features[graph].profile;
    });
    const at::Tensor pooled = pooled_.narrow(0, first, count_of(graphs)).zero_();
    const int64_t nodes_in_batch = first_node_[first + count_of(graphs)] - first_node_[first];
    if (nodes_in_batch == 0) return;
    const GraphBatch batch(listed, vocabulary_, device_);
    const at::Tensor nodes = encoder_.encode(batch);
    nodes_.narrow(0, first_node_[first], nodes_in_batch).copy_(nodes);
    pooled.copy_(encoder_.pool(batch, nodes));
  }

  at::Tensor choose(std::span<const PairNodes> batch, int top_k) const {
    const PairBatch pairs(batch, device_);
    const at::Tensor rows = network_.project(at::embedding(nodes_, pairs.rows.t()));
    const at::Tensor logits = rows.bmm(at::embedding(nodes_, pairs.columns.t()).transpose(1, 2));
    const at::Tensor scores = assign(logits.permute({1, 2, 0}).contiguous(), pairs);
    return greedy_rounds(scores, pairs, std::min<int64_t>(top_k, scores.size(1)));
  }

  Vocabulary vocabulary_;
  at::Device device_;
  int threads_;
  Segcn network_;
  // In double precision. Rounded to floats, an embedding is then the same whichever batch first had its graph.
  Segcn encoder_;
  int64_t most_values_;

  std::vector<Profile> profiles_;
  std::vector<int64_t> first_node_;
  at::Tensor nodes_;
  at::Tensor pooled_;
};

class LoadedModule final : public TorchModule {
 public:
  bool has_cuda() const override { return at::hasCUDA(); }
  std::unique_ptr<Training> start_training(const Training::Options& options) const override {
    open_device(options.device, 1);  // so that a missing GPU is reported before the pairs are labelled
    return make_training(options);
  }
  std::unique_ptr<BatchInference> open_model(std::string_view file, TorchDevice device,
                                             int threads) const override {
    const Model model = read_model(file, ModelKind::mata);
    return with_torch(
        [&] { return std::make_unique<TorchInference>(model, open_device(device, threads), threads); });
  }
};

}  // namespace
}  // namespace ged::mata

const ged::TorchModule* pg_ged_torch_module() {
  static const ged::mata::LoadedModule module;
  return &module;
}
