// ged_join and ged_score: their arguments, inputs and targets.

#include <cfloat>

#include "core/error.hpp"
#include "core/search/solver.hpp"
#include "extension/jobs/submission.hpp"
#include "extension/server/fence.hpp"

using namespace pg_ged;
using ged::job::Input;

namespace {

constexpr int kMostNeighbours = 1000;

void take_distance_arguments(const JobArguments& arguments, Submission& job) {
  job.set("costs", arguments.costs("costs"));
  job.set("top_k", arguments.integer("top_k", 1, INT32_MAX));
  if (arguments.has("model")) job.freeze_model(arguments.text("model"));
}

int64_t submit_join(const JobArguments& arguments) {
  const bool has_k = arguments.has("k");
  if (!has_k && !arguments.has("max_distance")) {
    throw ged::Error(ged::ErrorKind::bad_argument, "a join needs k, max_distance or both");
  }
  const std::string_view target = arguments.text("target");
  Submission job("join", arguments);
  take_distance_arguments(arguments, job);
  if (has_k) job.set("k", arguments.integer("k", 1, kMostNeighbours));
  if (arguments.has("max_distance")) {
    // JSON has no infinity.
    job.set("max_distance", std::min(arguments.number("max_distance", 0, INFINITY), DBL_MAX));
  }
  const int max_candidates = arguments.integer("max_candidates", 0, INT32_MAX);
  job.set("max_candidates", max_candidates);
  if (max_candidates != 0 && arguments.has("max_distance")) {
    throw ged::Error(ged::ErrorKind::bad_argument,
                     "max_candidates cannot be used with max_distance, which is exact");
  }
  const bool is_self_join = !arguments.has("right_query");
  job.set("self_join", is_self_join);
  Submission::check_target(target);

  // The engine breaks ties by position.
  const auto freeze = [&](Input input, const char* query, bool sorts) {
    return job.freeze({input, arguments.text(query), {Column::id, Column::graph}, true, sorts}).id_type;
  };
  const std::string left_type = freeze(Input::left, "left_query", is_self_join);
  const std::string right_type = is_self_join ? left_type : freeze(Input::right, "right_query", has_k);
  job.create_target(target, "left_id " + left_type + ", right_id " + right_type + ", distance double precision");
  return job.queue();
}

int64_t submit_scoring(const JobArguments& arguments) {
  const std::string_view target = arguments.text("target");
  const std::string_view measure = arguments.one_of("measure", {"approx", "exact", "soft", "predict"});
  const bool has_model = arguments.has("model");
  if (measure == "predict" && !has_model)
    throw ged::Error(ged::ErrorKind::bad_argument, "measure predict needs a model");
  if ((measure == "exact" || measure == "soft") && has_model) {
    throw ged::Error(ged::ErrorKind::bad_argument, "measure " + std::string(measure) + " takes no model",
                     "For learned costs, write costs => ged_costs(name).");
  }
  Submission job("score", arguments);
  take_distance_arguments(arguments, job);
  job.set("measure", measure);
  job.set("effort", arguments.number("effort", 0, ged::kMostEffort));
  job.set("method", has_model ? arguments.one_of("method", {"auto", "mata"})
                              : arguments.one_of("method", {"auto", "branch", "soft"}));
  const ged::Sharpness sharpness{arguments.number("alpha", 1, ged::kMostAlphaOrBeta),
                                 arguments.number("beta", 0, ged::kMostAlphaOrBeta)};
  sharpness.check();
  job.set("alpha", sharpness.alpha);
  job.set("beta", sharpness.beta);
  Submission::check_target(target);

  const FrozenInput pairs =
      job.freeze({Input::left, arguments.text("query"), {Column::id, Column::graph, Column::graph}, false});
  job.create_target(target, "id " + pairs.id_type + ", distance double precision");
  return job.queue();
}

}  // namespace

SQL_FUNCTION(ged_join) {
  PG_RETURN_INT64(guarded([&] { return submit_join(JobArguments(fcinfo)); }));
}

SQL_FUNCTION(ged_score) {
  PG_RETURN_INT64(guarded([&] { return submit_scoring(JobArguments(fcinfo)); }));
}
