#include "engine/gpu.hpp"

#include "core/error.hpp"
#include "engine/job.hpp"
#include "engine/torch_interface.hpp"
#include "gpu/host/device.hpp"
#include "gpu/host/graph_packer.hpp"
#include "gpu/host/self_check.hpp"
#include "threads/parallel.hpp"

namespace ged::engine {
namespace {

// Larger graphs go to the CPU, which bounds the memory of a batch's embeddings.
constexpr int kMostBatchedNodes = 256;

constexpr std::string_view kOutsideLimits =
    "some pairs are too small, too large or too dense for the GPU, or have directions, loops or parallel edges";
constexpr std::string_view kCostsTooFarApart = "the costs are too far apart for the GPU's search";

// As the kernels take them: for each node of the first graph, equally many nodes of the second.
std::vector<int> candidate_lists(const Candidates& candidates, int first_nodes) {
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

// Predictions and MATA* use only LibTorch.
bool uses_kernels(const Measure& measure) {
  return measure.method != Method::predict && measure.method != Method::mata;
}

// Empty if a GPU has anything to do.
std::string_view reason_against_gpu(const Job& job, const Measure& measure) {
  if (!uses_kernels(measure)) return "";
  const bool is_join = job.settings().kind == job::Kind::join;
  if (!is_join && measure.method != Method::automatic) return "no kernel computes this measure";
  if (measure.effort > kDefaultEffort) return "the GPU's search has no effort above 1";
  const gpu::ScaledCosts costs(*measure.costs);
  if (!costs.model().attributes().empty()) return "the GPU does not price attributes or contexts";
  if (!costs.fits()) return "the costs name too many labels for the GPU";
  // A join can still use the filter.
  return is_join || costs.suits_search() ? "" : kCostsTooFarApart;
}

std::unique_ptr<BatchModel> open_batch_model(Job& job, const std::string& file, TorchDevice device) {
  const TorchModule* torch = nullptr;
  try {
    torch = &load_torch_module();
  } catch (const Error& error) {
    // The CPU runs a model without LibTorch.
    throw DeviceFailure(std::string("a model on the GPU: ") + error.what());
  }
  auto model = std::make_unique<BatchModel>(job, torch->open_model(file, device, job.threads()));
  model->check_against(file);
  return model;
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

}  // namespace

void run_with_gpu_if_any(Job& job, const JobMeasure& measure, const std::function<void(Gpu*)>& run) {
  const auto on_gpu = [&] {
    const auto gpu = std::make_shared<Gpu>(job, measure);
    run(gpu.get());
    // It then outlives the measure, so freeing it must not use that.
    job.keep(gpu);
  };
  run_on_device(job, reason_against_gpu(job, measure), on_gpu, [&] { run(nullptr); });
}

Gpu::Gpu(Job& job, const JobMeasure& measure) : job_(job), measure_(measure) {
  const bool is_emulated = job.settings().device == Device::emulated;
  // Also where only LibTorch will use it: this is quick to fail, and LibTorch takes a second to load.
  std::unique_ptr<gpu::Device> device = is_emulated ? gpu::open_emulated_device() : gpu::open_cuda_device();
  if (!measure.model_file().empty())
    model_ = open_batch_model(job, measure.model_file(), is_emulated ? TorchDevice::cpu : TorchDevice::cuda);
  std::string_view cpu_reason;
  if (uses_kernels(measure)) {
    kernels_ = gpu::open_accelerator(std::move(device), *measure.costs, {.threads = job.threads()});
    gpu::check_kernels(*kernels_, *measure.costs);
    if (!gpu::ScaledCosts(*measure.costs).suits_search()) cpu_reason = kCostsTooFarApart;
  }
  job.announce(is_emulated ? Device::emulated : Device::cuda, cpu_reason);
}

Gpu::SharedGraph Gpu::packed(std::string_view encoded) {
  return packed_graphs_.find(encoded, [&] {
    thread_local PreparedGraph prepared;
    thread_local InvariantOrder workspace;
    prepared.load(encoded);
    const SharedGraph graph = kernels_->pack(prepared.ordered(workspace).graph());
    return std::pair(graph, graph->byte_count());
  });
}

bool Gpu::takes(std::string_view encoded) {
  const bool fits = decode_size(encoded).nodes <= gpu::kMostNodes && packed(encoded)->head.nodes > 0;
  if (!fits) job_.explain_cpu_use(kOutsideLimits);
  return fits;
}

// `graphs` keeps them in memory, whatever the cache forgets.
std::vector<gpu::GraphPair> Gpu::pack_pairs(std::span<const EncodedPair> pairs, std::vector<SharedGraph>& graphs) {
  constexpr size_t kRun = 64;
  std::vector<gpu::GraphPair> posed(pairs.size());
  graphs.resize(2 * pairs.size());
  parallel_for(job_.threads(), (pairs.size() + kRun - 1) / kRun, [&](size_t run) {
    const Stopwatch reading(job_, Stage::reading);
    for (size_t i = run * kRun; i < std::min(pairs.size(), (run + 1) * kRun); ++i) {
      // In joins and matrices a left graph comes many times in a row, and the threads would queue for its entry.
      const bool repeats = i > run * kRun && pairs[i].first == pairs[i - 1].first;
      posed[i].from = repeats ? posed[i - 1].from : (graphs[2 * i] = packed(pairs[i].first)).get();
      posed[i].to = (graphs[2 * i + 1] = packed(pairs[i].second)).get();
    }
  });
  return posed;
}

std::vector<gpu::Found> Gpu::search(std::span<const EncodedPair> given) {
  const SmallPairs batch(given);
  std::vector<SharedGraph> graphs;
  std::vector<gpu::GraphPair> pairs = pack_pairs(batch.pairs, graphs);
  std::vector<std::vector<int>> lists(model_ ? pairs.size() : 0);
  if (model_) {
    const std::vector<Candidates> inferred = model_->candidates(batch.pairs, measure_.top_k);
    parallel_for(job_.threads(), pairs.size(), [&](size_t i) {
      pairs[i].candidates = lists[i] = candidate_lists(inferred[i], pairs[i].from->graph.node_count());
    });
  }
  const Stopwatch searching(job_, Stage::search);
  std::vector<gpu::Found> found(pairs.size());
  kernels_->search(pairs, found);
  found = batch.in_place<gpu::Found>(std::move(found));
  if (!std::ranges::all_of(found, &gpu::Found::handled)) job_.explain_cpu_use(kOutsideLimits);
  return found;
}

// MATA*'s own search has no kernel.
std::vector<double> Gpu::search_candidates(std::span<const EncodedPair> pairs) {
  const std::vector<Candidates> inferred = model_->candidates(pairs, measure_.top_k);
  std::vector<double> distances(inferred.size());
  parallel_for(job_.threads(), inferred.size(),
               [&](size_t i) { distances[i] = measure_.between(pairs[i].first, pairs[i].second, &inferred[i]); });
  return distances;
}

std::vector<std::optional<double>> Gpu::distances(std::span<const EncodedPair> pairs) {
  if (measure_.method == Method::automatic) {
    const std::vector<gpu::Found> found = search(pairs);
    std::vector<std::optional<double>> distances(found.size());
    for (size_t i = 0; i < found.size(); ++i) {
      if (found[i].handled) distances[i] = measure_.value_of(found[i].upper, found[i].rebuild_cost);
    }
    return distances;
  }
  const SmallPairs batch(pairs);
  if (batch.pairs.size() < pairs.size()) job_.explain_cpu_use(kOutsideLimits);
  return batch.in_place<std::optional<double>>(measure_.method == Method::predict ? model_->predict(batch.pairs)
                                                                                  : search_candidates(batch.pairs));
}

}  // namespace ged::engine
