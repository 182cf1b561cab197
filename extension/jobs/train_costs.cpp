#include "engine/training/costs/cost_learning.hpp"
#include "extension/jobs/submission.hpp"
#include "extension/server/fence.hpp"

using namespace pg_ged;

namespace {

int64_t submit_cost_training(const JobArguments& arguments) {
  Submission job(ged::job::Kind::train_costs, arguments);
  ged::job::Settings& settings = job.settings();
  settings.seed = arguments.integer("seed", INT32_MIN, INT32_MAX);
  settings.training_pairs = arguments.integer("pairs", 1, ged::CostLearner::kMostPairs);
  settings.per_label = arguments.flag("per_label");
  settings.symmetric_costs = arguments.flag("symmetric_costs");
  job.reserve_model_name(arguments.text("name"));
  job.freeze(
      {ged::job::Input::left, open_query(arguments.text("query")), {Column::graph, Column::graph, Column::number}});
  return job.queue();
}

}  // namespace

SQL_FUNCTION(ged_train_costs) {
  PG_RETURN_INT64(guarded([&] { return submit_cost_training(JobArguments(fcinfo)); }));
}
