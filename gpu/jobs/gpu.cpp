#include "gpu/jobs/gpu.hpp"

#include <unordered_map>

#include "core/error.hpp"
#include "engine/parallel.hpp"
#include "engine/training/torch_module.hpp"

namespace ged::engine {
namespace {

// Larger graphs go to the CPU, which bounds the memory of a batch's embeddings.
constexpr int kMostBatchedNodes = 256;

// As the kernels take them: for each node of the first graph, equally many nodes of the second.
std::vector<int> candidate_lists(const mata::Candidates& candidates, int first_nodes) {
  if (!candidates.b_gives_rows) return {candidates.columns.begin(), candidates.columns.end()};
  std::vector<int> counts(first_nodes);
  int width = 0;
  for (const int node : candidates.columns) width = std::max(width, ++counts[node]);
  std::vector<int> lists(static_cast<size_t>(first_nodes) * width, kNone);
  for (int i = 0; i < count_of(candidates.columns); ++i) {
    const int node = candidates.columns[i];
    lists[node * width + --counts[node]] = i / candidates.per_row;
  }
  return lists;
}

std::unique_ptr<BatchModel> open_batch_model(Job& job, const Evaluator& evaluator, bool is_emulated) {
  if (evaluator.model_file().empty()) return nullptr;
  const TorchModule& torch = load_torch_module();
  const TorchDevice device = torch.has_cuda() && !is_emulated ? TorchDevice::cuda : TorchDevice::cpu;
  return std::make_unique<BatchModel>(job, torch.open_model(evaluator.model_file(), device, job.threads()));
}

// The pairs that are small enough for a batch.
struct SmallPairs {
  explicit SmallPairs(std::span<const EncodedPair> given) : given_count(given.size()) {
    for (size_t i = 0; i < given.size(); ++i) {
      const auto& [a, b] = given[i];
      if (std::max(decode_size(a).nodes, decode_size(b).nodes) > kMostBatchedNodes) continue;
      places.push_back(i);
      pairs.push_back(given[i]);
    }
  }

  // One result for each of the pairs that were given.
  template <class Result, class Found>
  std::vector<Result> in_place(std::vector<Found> found) const {
    std::vector<Result> results(given_count);
    for (size_t i = 0; i < found.size(); ++i) results[places[i]] = std::move(found[i]);
    return results;
  }

  size_t given_count;
  std::vector<size_t> places;
  std::vector<EncodedPair> pairs;
};

// Puts each distinct graph into `graphs`, in invariant order.
std::vector<gpu::GraphPair> decode_pairs(Job& job, std::span<const EncodedPair> given, std::vector<Graph>& graphs) {
  const Stopwatch reading(job, Stage::reading);
  graphs.resize(2 * given.size());
  std::vector<std::string_view> encoded;
  std::unordered_map<std::string_view, const Graph*> known(graphs.size());
  const auto place_of = [&](std::string_view graph) {
    const auto [entry, is_new] = known.try_emplace(graph, &graphs[encoded.size()]);
    if (is_new) encoded.push_back(graph);
    return entry->second;
  };
  std::vector<gpu::GraphPair> pairs;
  for (const auto& [a, b] : given) pairs.push_back({place_of(a), place_of(b)});
  parallel_for(job.threads(), encoded.size(), [&](size_t i) {
    thread_local PreparedGraph prepared;
    thread_local InvariantOrder workspace;
    prepared.load(encoded[i]);
    graphs[i] = prepared.ordered(workspace).graph();
  });
  return pairs;
}

}  // namespace

std::unique_ptr<Gpu> Gpu::open(Job& job, const Evaluator& evaluator) {
  const std::string asked = job.settings().at("device");
  const gpu::Options options{.threads = job.threads()};
  gpu::Opened opened;
  if (asked == "emulated") opened.accelerator = gpu::open_emulated(evaluator.costs(), options);
  if (asked == "cuda" || (asked == "auto" && evaluator.suits_gpu()))
    opened = gpu::open_cuda(evaluator.costs(), options);
  if (asked == "cuda" && !opened.accelerator) {
    throw Error(ErrorKind::unsupported, "device 'cuda' is not available: " + opened.reason,
                "With device => 'auto', a job runs on the CPU when there is no GPU.");
  }
  std::unique_ptr<Gpu> gpu;
  try {
    if (opened.accelerator && evaluator.suits_gpu()) {
      gpu = std::make_unique<Gpu>(job, evaluator, std::move(opened.accelerator),
                                  open_batch_model(job, evaluator, asked == "emulated"));
    }
  } catch (const Error& error) {
    // The CPU runs a model without LibTorch.
    if (asked != "auto") throw;
    opened.reason = error.what();
  }
  if (asked != "cpu" && !evaluator.suits_gpu()) opened.reason = "no kernel computes this measure";
  job.announce(!gpu ? "cpu" : asked == "emulated" ? asked : "cuda", opened.reason);
  return gpu;
}

Gpu::Gpu(Job& job, const Evaluator& evaluator, std::unique_ptr<gpu::Accelerator> kernels,
         std::unique_ptr<BatchModel> model)
    : job_(job), evaluator_(evaluator), kernels_(std::move(kernels)), model_(std::move(model)) {}

std::vector<gpu::Found> Gpu::search(std::span<const EncodedPair> given) {
  const SmallPairs batch(given);
  std::vector<Graph> graphs;
  std::vector<gpu::GraphPair> pairs = decode_pairs(job_, batch.pairs, graphs);
  std::vector<std::vector<int>> lists(model_ ? pairs.size() : 0);
  if (model_) {
    const std::vector<mata::Candidates> inferred = model_->candidates(batch.pairs, evaluator_.measure().top_k);
    parallel_for(job_.threads(), pairs.size(), [&](size_t i) {
      pairs[i].candidates = lists[i] = candidate_lists(inferred[i], pairs[i].from->node_count());
    });
  }
  std::vector<gpu::Found> found(pairs.size());
  {
    const std::lock_guard lock(kernels_mutex_);
    const Stopwatch searching(job_, Stage::search);
    kernels_->search(pairs, found);
  }
  return batch.in_place<gpu::Found>(std::move(found));
}

// MATA*'s own search has no kernel.
std::vector<double> Gpu::search_candidates(std::span<const EncodedPair> pairs) {
  const std::vector<mata::Candidates> inferred = model_->candidates(pairs, evaluator_.measure().top_k);
  std::vector<double> distances(inferred.size());
  parallel_for(job_.threads(), inferred.size(), [&](size_t i) {
    thread_local LoadedGraph a;
    thread_local LoadedGraph b;
    distances[i] = evaluator_.between(a.load(pairs[i].first), b.load(pairs[i].second), &inferred[i]);
  });
  return distances;
}

std::vector<std::optional<double>> Gpu::distances(std::span<const EncodedPair> pairs) {
  if (evaluator_.measure().method == Method::automatic) {
    const std::vector<gpu::Found> found = search(pairs);
    std::vector<std::optional<double>> distances(found.size());
    for (size_t i = 0; i < found.size(); ++i) {
      if (found[i].handled) distances[i] = evaluator_.measure().value_of(found[i].upper, found[i].rebuild_cost);
    }
    return distances;
  }
  const SmallPairs batch(pairs);
  return batch.in_place<std::optional<double>>(evaluator_.measure().method == Method::predict
                                                   ? model_->predict(batch.pairs)
                                                   : search_candidates(batch.pairs));
}

std::vector<gpu::Survivor> Gpu::filter(std::span<const Graph* const> left, std::span<const Cost> limits,
                                       std::span<const Graph* const> right) {
  const std::lock_guard lock(kernels_mutex_);
  const Stopwatch filtering(job_, Stage::filtering);
  return kernels_->filter(left, limits, right);
}

}  // namespace ged::engine
