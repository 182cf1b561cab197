#include "core/error.hpp"
#include "engine/training/costs/cost_learning.hpp"
#include "extension/jobs/submission.hpp"
#include "extension/server/fence.hpp"

using namespace pg_ged;

namespace {

constexpr int kPerLabelArgument = 4;
constexpr int kSymmetricArgument = 5;

int64_t submit_cost_training(FunctionCallInfo fcinfo) {
  const JobArguments arguments(fcinfo);
  if (!arguments.has("per_label") || !arguments.has("symmetric_costs")) {
    throw ged::Error(ged::ErrorKind::bad_argument, "per_label and symmetric_costs cannot be NULL");
  }
  Submission job("train_costs", arguments);
  job.set("seed", arguments.integer("seed", INT32_MIN, INT32_MAX));
  job.set("pairs", arguments.integer("pairs", 1, ged::CostLearner::kMostPairs));
  job.set("per_label", PG_GETARG_BOOL(kPerLabelArgument));
  job.set("symmetric_costs", PG_GETARG_BOOL(kSymmetricArgument));
  job.reserve_model_name(arguments.text("name"));
  job.freeze({ged::job::Input::left, arguments.text("query"), {Column::graph, Column::graph, Column::number}});
  return job.queue();
}

}  // namespace

SQL_FUNCTION(ged_train_costs) {
  PG_RETURN_INT64(guarded([&] { return submit_cost_training(fcinfo); }));
}
