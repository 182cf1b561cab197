// ged_join and ged_score: their arguments, inputs and targets.

#include <cfloat>

#include "core/cost/costs_json.hpp"
#include "core/error.hpp"
#include "core/search/measure.hpp"
#include "extension/distances/costs_input.hpp"
#include "extension/jobs/submission.hpp"
#include "extension/server/fence.hpp"

using namespace pg_ged;
using ged::job::Input;

namespace {

constexpr int kMostNeighbours = 1000;

// Completes the measure from the arguments that joins and scoring share, checks it, and stores it.
void take_measure(const JobArguments& arguments, ged::Measure measure, Submission& job) {
  const ged::CostModel costs = read_costs(arguments.jsonb("costs"));
  measure.costs = &costs;
  measure.relative = arguments.flag("relative");
  measure.top_k = arguments.integer("top_k", 1, INT32_MAX);
  measure.check_ranges();
  measure.check_options_apply(arguments.has("model"));
  job.set("costs", ged::write_costs_json(costs.given()));
  job.set("relative", measure.relative);
  job.set("top_k", measure.top_k);
  job.set("effort", measure.effort);
  job.set("alpha", measure.sharpness.alpha);
  job.set("beta", measure.sharpness.beta);
  if (arguments.has("model")) job.freeze_model(arguments.text("model"));
}

int64_t submit_join(const JobArguments& arguments) {
  const bool has_k = arguments.has("k");
  if (!has_k && !arguments.has("max_distance")) {
    throw ged::Error(ged::ErrorKind::bad_argument, "a join needs k, max_distance or both");
  }
  const std::string_view target = arguments.text("target");
  Submission job("join", arguments);
  if (arguments.has("max_distance") && arguments.has("model"))
    throw ged::Error(ged::ErrorKind::bad_argument, "a model cannot be used with max_distance, which is exact");
  take_measure(arguments, {}, job);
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
  const std::string_view measure = arguments.text("measure");
  const std::string_view method = arguments.text("method");
  const ged::Method chosen = ged::method_named(method, arguments.has("model"), measure);
  if (measure != "approx" && method != "auto")
    throw ged::Error(ged::ErrorKind::bad_argument, "measure " + std::string(measure) + " takes no method");
  Submission job("score", arguments);
  job.set("measure", measure);
  job.set("method", method);
  take_measure(arguments,
               {.method = chosen,
                .effort = arguments.number("effort", 0, ged::kMostEffort),
                .sharpness = {arguments.number("alpha", 1, ged::kMostAlphaOrBeta),
                              arguments.number("beta", 0, ged::kMostAlphaOrBeta)}},
               job);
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
