#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/cost/cost_model.hpp"
#include "core/graph/graph.hpp"

// Batches of searches and lower bounds on a GPU; docs/gpu.md describes the kernels.
namespace ged::gpu {

// Costs are those of editing `from` into `to`. Both are in invariant order (PreparedGraph::ordered), which makes
// the result independent of their numbering as given.
struct GraphPair {
  const Graph* from = nullptr;
  const Graph* to = nullptr;
  // Optional: for each node of `from` in turn, the same number of likely nodes of `to`, padded with kNone.
  std::span<const int> candidates = {};
};

// Depends only on the pair and the costs: not on the batch, the device or its memory.
struct Found {
  bool handled = false;  // if not, nothing else is set and the pair is the CPU's
  Cost lower = 0;        // proved
  Cost upper = 0;        // the cost of the mapping, added up on the host
  Cost rebuild_cost = 0;
  Mapping mapping;  // for each node of `from`, its node of `to` or kNone
};

// A pair that may be within its left graph's limit.
struct Survivor {
  int left;
  int right;
  Cost lower;  // proved, and at most the limit
};

struct Options {
  int threads = 1;                             // that pack graphs and unpack results
  size_t most_device_bytes = size_t{1} << 30;  // batches shrink further if the device has less
};

// One thread at a time may call it. A failure of the device is a std::runtime_error, after which it is of no use.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  // Such as "NVIDIA H100 80GB HBM3", or "emulated".
  virtual std::string name() const = 0;

  // Sets found[i] for pairs[i]. A GPU needs 30,000 pairs or more in a call to reach its full speed.
  virtual void search(std::span<const GraphPair> pairs, std::span<Found> found) = 0;

  // Every pair for which editing left[i] into right[k] was not proved to cost more than limits[i], in order of
  // (left, right). Graphs may have any numbering and size. Working memory is bounded; the result takes 16 bytes a
  // survivor, so a tile with loose limits should be small.
  virtual std::vector<Survivor> filter(std::span<const Graph* const> left, std::span<const Cost> limits,
                                       std::span<const Graph* const> right) = 0;
};

// Runs the same batching and the same kernels on the CPU, with the same results. For tests: it is about
// fifteen times slower than ged_approx. In ged_core.
std::unique_ptr<Accelerator> open_emulated(const CostModel& costs, const Options& options = {});

struct Opened {
  std::unique_ptr<Accelerator> accelerator;
  std::string reason;  // why it is null
};

// The first visible NVIDIA GPU. In the library ged_cuda, which exists in builds without CUDA too.
Opened open_cuda(const CostModel& costs, const Options& options = {});

}  // namespace ged::gpu
