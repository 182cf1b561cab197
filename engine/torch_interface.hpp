#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/mata/greedy_top_k.hpp"
#include "gpu/host/device_failure.hpp"

// What the engine knows of pg_ged_torch.so, the one library that holds LibTorch. Bad input raises ged::Error,
// and whatever goes wrong in LibTorch, DeviceFailure.
namespace ged {

enum class TorchDevice { cpu, cuda };

// A uniform sample of the distinct graphs of an input of any size, whatever their order, and a model trained on it.
class Training {
 public:
  struct Options {
    TorchDevice device = TorchDevice::cpu;
    int threads = 1;
    int64_t seed = 0;
    int epochs = 20;
    int pairs = 0;           // to label; with 0, as many as suit the graphs' size
    bool plain_gcn = false;  // the ablation: node labels alone, without the encodings of structure
  };
  // Gets the share of the work that is done, on the thread that called run().
  using Report = std::function<void(double)>;

  virtual ~Training() = default;
  virtual void add(std::string_view encoded_graph) = 0;
  // Returns the model's file.
  virtual std::string run(const Report& report) = 0;
};

// Inference on many graphs and pairs at once. One thread at a time may use it. It halves its batches when the
// device runs out of memory. If that is not enough it throws std::bad_alloc, and must be cleared.
class BatchInference {
 public:
  // Graphs are numbered from 0 as they are added.
  struct Pair {
    int a;
    int b;
  };

  virtual ~BatchInference() = default;
  // Keeps their embeddings on the device, at about 260 bytes a node.
  virtual void add(std::span<const std::string_view> encoded_graphs) = 0;
  virtual void clear() = 0;
  // As mata::Network's, for a CandidateSource; but rounding may rank two nearly equal scores the other way.
  virtual std::vector<Candidates> candidates(std::span<const Pair> pairs, int top_k) = 0;
  virtual std::vector<double> predict(std::span<const Pair> pairs) = 0;
};

class TorchModule {
 public:
  virtual bool has_cuda() const = 0;
  virtual std::unique_ptr<Training> start_training(const Training::Options& options) const = 0;
  // The threads prepare the graphs, and on the CPU also compute.
  virtual std::unique_ptr<BatchInference> open_model(std::string_view file, TorchDevice device,
                                                     int threads) const = 0;

 protected:
  ~TorchModule() = default;
};

// Loads pg_ged_torch.so from the folder, by default that of this program, and keeps it for good. That takes about a
// second, so it is only for jobs that need it, and before they start threads. Raises an error that names what is
// missing if the module was not built, or LibTorch cannot be loaded.
const TorchModule& load_torch_module();
const TorchModule& load_torch_module(const std::filesystem::path& folder);

}  // namespace ged

extern "C" [[gnu::visibility("default")]] const ged::TorchModule* pg_ged_torch_module();
