#include <cfloat>

#include "core/error.hpp"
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

int64_t submit_similarity_training(const JobArguments& arguments) {
  Submission job(ged::job::Kind::train_similarity, arguments);
  ged::job::Settings& settings = job.settings();
  settings.seed = arguments.integer("seed", INT32_MIN, INT32_MAX);
  settings.has_activities = arguments.has("tolerance");
  if (settings.has_activities) settings.tolerance = arguments.number("tolerance", 0, DBL_MAX);
  job.reserve_model_name(arguments.text("name"));
  Portal query = open_query(arguments.text("query"));
  const Oid outcome = query->tupDesc->natts == 2 ? SPI_gettypeid(query->tupDesc, 2) : InvalidOid;
  if (!settings.has_activities && (outcome == FLOAT4OID || outcome == FLOAT8OID || outcome == NUMERICOID)) {
    throw ged::Error(
        ged::ErrorKind::bad_argument, "the second column could hold activities or classes",
        "For activities, give the tolerance within which they count as alike. For classes, cast it to text.");
  }
  job.freeze(
      {ged::job::Input::left, query, {Column::graph, settings.has_activities ? Column::number : Column::id}});
  return job.queue();
}

}  // namespace

SQL_FUNCTION(ged_train_costs) {
  PG_RETURN_INT64(guarded([&] { return submit_cost_training(JobArguments(fcinfo)); }));
}

SQL_FUNCTION(ged_train_similarity) {
  PG_RETURN_INT64(guarded([&] { return submit_similarity_training(JobArguments(fcinfo)); }));
}
