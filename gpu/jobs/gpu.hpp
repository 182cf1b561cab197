#pragma once

#include <mutex>

#include "engine/evaluator.hpp"
#include "gpu/host/accelerator.hpp"
#include "gpu/jobs/batch_model.hpp"

namespace ged::engine {

// The job's GPU: our kernels, and LibTorch if there is a model. Threads may share it, so that one prepares its
// batch while the other's runs.
class Gpu {
 public:
  // Batches under way at once.
  static constexpr int kDrivers = 2;
  // Enough to fill a large GPU.
  static constexpr size_t kBatchPairs = 32768;

  // Null if the job is to run on the CPU. Announces the device.
  static std::unique_ptr<Gpu> open(Job& job, const Evaluator& evaluator);
  Gpu(Job& job, const Evaluator& evaluator, std::unique_ptr<gpu::Accelerator> kernels,
      std::unique_ptr<BatchModel> model);

  // What the kernels proved and found. The host has re-costed each mapping.
  std::vector<gpu::Found> search(std::span<const EncodedPair> pairs);
  // The job's measure of each pair; nothing for those that are left to the CPU.
  std::vector<std::optional<double>> distances(std::span<const EncodedPair> pairs);
  std::vector<gpu::Survivor> filter(std::span<const Graph* const> left, std::span<const Cost> limits,
                                    std::span<const Graph* const> right);

 private:
  std::vector<double> search_candidates(std::span<const EncodedPair> pairs);

  Job& job_;
  const Evaluator& evaluator_;
  std::mutex kernels_mutex_;
  std::unique_ptr<gpu::Accelerator> kernels_;
  std::unique_ptr<BatchModel> model_;
};

}  // namespace ged::engine
