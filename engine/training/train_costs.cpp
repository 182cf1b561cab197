// ged_train_costs. It has no kernel, so it runs on the CPU whatever the device.

#include "core/cost/costs_json.hpp"
#include "core/error.hpp"
#include "engine/job.hpp"
#include "engine/training/costs/cost_learning.hpp"
#include "gpu/host/accelerator.hpp"
#include "model_store/model.hpp"

namespace ged::engine {
namespace {

nlohmann::json metrics_of(const CostLearner::Result& result) {
  nlohmann::json metrics{{"pairs_seen", result.pairs_seen},
                         {"training_pairs", result.training_pairs},
                         {"held_out_pairs", result.held_out_pairs},
                         {"free_costs", result.parameters},
                         {"calibration_rounds", result.rounds}};
  const auto add = [&](const std::string& name, const CostLearner::Errors& errors) {
    metrics[name + "_rmse"] = errors.rmse;
    metrics[name + "_mae"] = errors.mae;
  };
  add("uncalibrated", result.uncalibrated);
  add("training", result.training);
  if (result.held_out_pairs > 0) {
    add("held_out", result.held_out);
    add("uniform_held_out", result.held_out_unit);
  }
  return metrics;
}

}  // namespace

std::string run_cost_training(Job& job) {
  const nlohmann::json& settings = job.settings();
  // As in every job, asking for a GPU that is not there is an error.
  if (settings.at("device") == "cuda") {
    if (const gpu::Opened opened = gpu::open_cuda(kUnitCosts, {}); !opened.accelerator) {
      throw Error(ErrorKind::unsupported, "device 'cuda' is not available: " + opened.reason,
                  "Costs are learned on the CPU.");
    }
  }
  job.announce("cpu");
  CostLearner learner({.threads = job.threads(),
                       .seed = settings.at("seed"),
                       .pairs = settings.at("pairs"),
                       .per_label = settings.at("per_label"),
                       .symmetric = settings.at("symmetric_costs")});
  for (int64_t number = 0; number < job.chunk_count(Input::left); ++number) {
    const Chunk chunk = job.read(Input::left, number, 3);
    for (int row = 0; row < chunk.row_count(); ++row)
      learner.add(chunk.at(row, 0).value_or(""), chunk.at(row, 1).value_or(""), chunk.number_at(row, 2));
  }
  const Stopwatch searching(job, Stage::search);
  const CostLearner::Result result = learner.run([&](double done) { job.report(done); });

  nlohmann::json parameters;
  for (const char* name : {"seed", "pairs", "per_label", "symmetric_costs"}) parameters[name] = settings.at(name);
  Model model;
  model.kind = ModelKind::costs;
  model.parameters = parameters.dump();
  model.metrics = metrics_of(result).dump();
  model.costs = write_costs_json(result.costs);
  return write_model(model);
}

}  // namespace ged::engine
