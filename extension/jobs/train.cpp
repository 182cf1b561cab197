#include "extension/jobs/submission.hpp"
#include "extension/server/fence.hpp"

using namespace pg_ged;

namespace {

constexpr int kMostEpochs = 1000;
constexpr int kMostLabelledPairs = 1'000'000;

int64_t submit_training(const JobArguments& arguments) {
  Submission job(ged::job::Kind::train, arguments);
  ged::job::Settings& settings = job.settings();
  settings.seed = arguments.integer("seed", INT32_MIN, INT32_MAX);
  settings.epochs = arguments.integer("epochs", 1, kMostEpochs);
  settings.training_pairs = arguments.has("pairs") ? arguments.integer("pairs", 1, kMostLabelledPairs) : 0;
  settings.plain_gcn = arguments.one_of("backbone", {"segcn", "gcn"}) == "gcn";
  job.reserve_model_name(arguments.text("name"));
  job.freeze({ged::job::Input::left, open_query(arguments.text("query")), {Column::id, Column::graph}});
  return job.queue();
}

}  // namespace

SQL_FUNCTION(ged_train) {
  PG_RETURN_INT64(guarded([&] { return submit_training(JobArguments(fcinfo)); }));
}
