#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/cost/cost_model.hpp"
#include "core/graph/graph.hpp"
#include "gpu/host/device_failure.hpp"
#include "gpu/kernels/filter_terms.hpp"

// Batches of searches and lower bounds on a GPU; docs/algorithms.md describes the kernels.
namespace ged::gpu {

class Device;
class PackedTile;
struct PackedGraph;

// Costs are those of editing `from` into `to`. Both are in invariant order (PreparedGraph::ordered), which makes
// the result independent of their numbering as given.
struct GraphPair {
  const PackedGraph* from = nullptr;
  const PackedGraph* to = nullptr;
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

  bool operator==(const Found&) const = default;
};

// A graph on one side of the filter, with any numbering and size.
struct FilterRow {
  std::string_view graph;  // as stored
  FilterTerms terms = {};  // of a left row
  // A left row meets only the right rows whose rank is at least its own. So a self-join meets each pair once.
  int rank = 0;
};

struct Options {
  int threads = 1;                             // that pack graphs and unpack results
  size_t most_device_bytes = size_t{1} << 30;  // batches shrink further if the device has less
};

// Threads may share one, so that one prepares its batches while another's run. After a DeviceFailure it is of no
// use.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  // These put graphs in the kernels' form, once for any number of calls.
  virtual std::shared_ptr<const PackedGraph> pack(const Graph& graph) const = 0;
  virtual std::shared_ptr<const PackedTile> pack_tile(std::span<const FilterRow> right) const = 0;

  // Sets found[i] for pairs[i]. A GPU needs 30,000 pairs or more in a call to reach its full speed.
  virtual void search(std::span<const GraphPair> pairs, std::span<Found> found) const = 0;

  // Every pair for which editing left[i] into right[k] was not proved to cost more than its limit, in order of
  // (left, right). Working memory is bounded; the result takes 16 bytes a survivor, so a tile with loose limits
  // should be small.
  virtual std::vector<Survivor> filter(std::span<const FilterRow> left, const PackedTile& right) const = 0;
};

// Throws DeviceFailure if the device has too little memory for the smallest batch.
std::unique_ptr<Accelerator> open_accelerator(std::unique_ptr<Device> device, const CostModel& costs,
                                              const Options& options = {});

// Runs the same batching and the same kernels on the CPU, with the same results. For tests: it is about
// fifteen times slower than ged_approx.
std::unique_ptr<Accelerator> open_emulated(const CostModel& costs, const Options& options = {});

}  // namespace ged::gpu
