#include "engine/job.hpp"
#include "engine/torch_interface.hpp"

namespace ged::engine {
namespace {

std::string train_on(TorchDevice device, Job& job) {
  const job::Settings& settings = job.settings();
  const std::unique_ptr<Training> training = load_torch_module().start_training({.device = device,
                                                                                 .threads = job.threads(),
                                                                                 .seed = settings.seed,
                                                                                 .epochs = settings.epochs,
                                                                                 .pairs = settings.training_pairs,
                                                                                 .plain_gcn = settings.plain_gcn});
  if (device == TorchDevice::cuda) job.announce(Device::cuda);
  for (int64_t number = 0; number < job.chunk_count(Input::left); ++number) {
    const Chunk chunk = job.read(Input::left, number, 2);
    for (int row = 0; row < chunk.row_count(); ++row) training->add(chunk.at(row, 1).value());
  }
  return training->run([&](double done) { job.report(done); });
}

}  // namespace

std::string run_training(Job& job) {
  std::string model;
  run_on_device(
      job, job.settings().device == Device::emulated ? "training is not emulated" : "",
      [&] { model = train_on(TorchDevice::cuda, job); }, [&] { model = train_on(TorchDevice::cpu, job); });
  return model;
}

}  // namespace ged::engine
