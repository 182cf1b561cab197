#include "engine/job.hpp"
#include "engine/training/torch_module.hpp"

namespace ged::engine {

std::string run_training(Job& job) {
  const TorchModule& torch = load_torch_module();
  const nlohmann::json& settings = job.settings();
  const bool on_gpu = settings.at("device") == "cuda" || (settings.at("device") == "auto" && torch.has_cuda());
  const std::unique_ptr<Training> training =
      torch.start_training({.device = on_gpu ? TorchDevice::cuda : TorchDevice::cpu,
                            .threads = job.threads(),
                            .seed = settings.at("seed"),
                            .epochs = settings.at("epochs"),
                            .pairs = settings.at("pairs"),
                            .plain_gcn = settings.at("backbone") == "gcn"});
  job.announce(on_gpu ? "cuda" : "cpu");
  for (int64_t number = 0; number < job.chunk_count(Input::left); ++number) {
    const Chunk chunk = job.read(Input::left, number, 2);
    for (int row = 0; row < chunk.row_count(); ++row) training->add(chunk.at(row, 1).value());
  }
  return training->run([&](double done) { job.report(done); });
}

}  // namespace ged::engine
