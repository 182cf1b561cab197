#pragma once

#include <functional>

#include "engine/batch_model.hpp"
#include "engine/job_measure.hpp"
#include "gpu/host/accelerator.hpp"

namespace ged::engine {

// The job's GPU: our kernels, and LibTorch if there is a model. Threads may share it, so that one prepares its
// batch while the other's runs.
class Gpu {
 public:
  // Batches under way at once.
  static constexpr int kDrivers = 2;
  // Enough to fill a large GPU.
  static constexpr size_t kBatchPairs = 32768;

  // Opens the device and checks it. Throws DeviceFailure, as do the other functions.
  Gpu(Job& job, const JobMeasure& measure);

  // For a job that searches with the kernels, as every join does.
  const gpu::Accelerator& kernels() const { return *kernels_; }

  // Whether the graph is within the kernels' limits. If not, the job says so.
  bool takes(std::string_view encoded);
  // What the kernels proved and found. The host has re-costed each mapping.
  std::vector<gpu::Found> search(std::span<const EncodedPair> pairs);
  // The job's measure of each pair; nothing for those that are left to the CPU.
  std::vector<std::optional<double>> distances(std::span<const EncodedPair> pairs);

 private:
  using SharedGraph = GraphCache<gpu::PackedGraph>::Shared;

  SharedGraph packed(std::string_view encoded);
  std::vector<gpu::GraphPair> pack_pairs(std::span<const EncodedPair> pairs, std::vector<SharedGraph>& graphs);
  std::vector<double> search_candidates(std::span<const EncodedPair> pairs);

  Job& job_;
  const JobMeasure& measure_;
  std::unique_ptr<gpu::Accelerator> kernels_;
  std::unique_ptr<BatchModel> model_;
  GraphCache<gpu::PackedGraph> packed_graphs_;
};

// Calls `run` with the GPU, or with null if the job is to use the CPU. After a failure of the GPU, it may call it a
// second time: see run_on_device().
void run_with_gpu_if_any(Job& job, const JobMeasure& measure, const std::function<void(Gpu*)>& run);

}  // namespace ged::engine
