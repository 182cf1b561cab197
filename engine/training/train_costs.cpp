// ged_train_costs. It has no kernel, so it runs on the CPU whatever the device.

#include <nlohmann/json.hpp>

#include "core/cost/costs_json.hpp"
#include "engine/job.hpp"
#include "engine/training/costs/cost_learning.hpp"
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

std::string learn_costs(Job& job) {
  const job::Settings& settings = job.settings();
  CostLearner learner({.threads = job.threads(),
                       .seed = settings.seed,
                       .pairs = settings.training_pairs,
                       .per_label = settings.per_label,
                       .symmetric = settings.symmetric_costs});
  for (int64_t number = 0; number < job.chunk_count(Input::left); ++number) {
    const Chunk chunk = job.read(Input::left, number, 3);
    for (int row = 0; row < chunk.row_count(); ++row)
      learner.add(chunk.at(row, 0).value_or(""), chunk.at(row, 1).value_or(""), chunk.number_at(row, 2));
  }
  const Stopwatch searching(job, Stage::search);
  const CostLearner::Result result = learner.run([&](double done) { job.report(done); });

  const nlohmann::json parameters{{"seed", settings.seed},
                                  {"pairs", settings.training_pairs},
                                  {"per_label", settings.per_label},
                                  {"symmetric_costs", settings.symmetric_costs}};
  Model model;
  model.kind = ModelKind::costs;
  model.parameters = parameters.dump();
  model.metrics = metrics_of(result).dump();
  model.costs = write_costs_json(result.costs);
  return write_model(model);
}

}  // namespace

std::string run_cost_training(Job& job) {
  std::string model;
  run_on_device(job, "no kernel learns costs", nullptr, [&] { model = learn_costs(job); });
  return model;
}

}  // namespace ged::engine
