#include "extension/jobs/submission.hpp"
#include "extension/server/fence.hpp"

using namespace pg_ged;

namespace {

constexpr int kMostEpochs = 1000;
constexpr int kMostLabelledPairs = 1'000'000;

int64_t submit_training(const JobArguments& arguments) {
  Submission job("train", arguments);
  job.set("seed", arguments.integer("seed", INT32_MIN, INT32_MAX));
  job.set("epochs", arguments.integer("epochs", 1, kMostEpochs));
  job.set("pairs", arguments.has("pairs") ? arguments.integer("pairs", 1, kMostLabelledPairs) : 0);
  job.set("backbone", arguments.one_of("backbone", {"segcn", "gcn"}));
  job.reserve_model_name(arguments.text("name"));
  job.freeze({ged::job::Input::left, arguments.text("query"), {Column::id, Column::graph}});
  return job.queue();
}

}  // namespace

SQL_FUNCTION(ged_train) {
  PG_RETURN_INT64(guarded([&] { return submit_training(JobArguments(fcinfo)); }));
}
