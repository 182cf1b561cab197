// ged_train_similarity. It has no kernel, so it runs on the CPU whatever the device.

#include <nlohmann/json.hpp>

#include "core/cost/costs_json.hpp"
#include "engine/job.hpp"
#include "engine/training/similarity/learning.hpp"
#include "engine/training/similarity/ranking.hpp"
#include "model_store/model.hpp"

namespace ged::engine {
namespace {

constexpr double kShareOfLearning = 0.7;

similarity::Sampler sample_compounds(Job& job) {
  similarity::Sampler sampler(job.settings().seed);
  for (int64_t number = 0; number < job.chunk_count(Input::left); ++number) {
    const Chunk chunk = job.read(Input::left, number, 2);
    for (int row = 0; row < chunk.row_count(); ++row) {
      if (job.settings().has_activities) {
        sampler.add_with_activity(chunk.at(row, 0).value(), chunk.number_at(row, 1));
      } else if (chunk.at(row, 1) != "\\N") {
        sampler.add_to_class(chunk.at(row, 0).value(), chunk.at(row, 1).value());
      }
    }
  }
  return sampler;
}

std::string learn_similarity(Job& job) {
  const job::Settings& settings = job.settings();
  const similarity::Sampler sampler = sample_compounds(job);
  const auto [training, held_out, holds_out_classes] =
      sampler.split(settings.has_activities ? std::optional(settings.tolerance) : std::nullopt);
  const Stopwatch searching(job, Stage::search);
  const similarity::Learned learned =
      similarity::learn_costs(training, job.threads(), [&](double done) { job.report(kShareOfLearning * done); });

  nlohmann::json parameters{{"seed", settings.seed}};
  if (settings.has_activities) parameters["tolerance"] = settings.tolerance;
  nlohmann::json metrics{{"graphs_seen", sampler.seen()},
                         {"graphs_too_large", sampler.too_large()},
                         {"training_graphs", training.size()},
                         {"held_out_graphs", held_out.size()},
                         {"held_out", holds_out_classes ? "classes" : "graphs"},
                         {"listed_types", learned.listed_types}};
  if (held_out.size() > 1) {
    metrics["held_out_top10"] = share_of_like_neighbours(held_out, CostModel(learned.costs), job.threads());
    metrics["unit_held_out_top10"] = share_of_like_neighbours(held_out, kUnitCosts, job.threads());
  }
  Model model;
  model.kind = ModelKind::costs;
  model.parameters = parameters.dump();
  model.metrics = metrics.dump();
  model.costs = write_costs_json(learned.costs);
  return write_model(model);
}

}  // namespace

std::string run_similarity_training(Job& job) {
  std::string model;
  run_on_device(job, "no kernel learns costs", nullptr, [&] { model = learn_similarity(job); });
  return model;
}

}  // namespace ged::engine
