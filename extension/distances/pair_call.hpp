#pragma once

#include "core/error.hpp"
#include "extension/distances/arguments.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {

// The two graphs and the costs of a distance function, kept for each place in a query that calls it.
struct PairArguments {
  GraphArgument first;
  GraphArgument second;
  CostsArgument costs;
};

struct Pair {
  ged::PreparedGraph& a;
  ged::PreparedGraph& b;
  const ged::CostModel& costs;
  bool a_is_repeated;

  SolverLease solver() const { return {a.graph(), b.graph()}; }
  ged::Problem problem() const {
    ged::Problem posed;
    posed.bind(a.graph(), b.graph(), costs);
    return posed;
  }
};

// Server side. What a place in a query keeps from one call to the next.
template <class Arguments>
Arguments& kept_at(FmgrInfo* call_site) {
  if (call_site->fn_extra == nullptr) call_site->fn_extra = make_in<Arguments>(call_site->fn_mcxt);
  return *static_cast<Arguments*>(call_site->fn_extra);
}

// Server side. Calls `use` on the C++ side.
template <class Use>
auto with_pair(FmgrInfo* call_site, std::string_view a, std::string_view b, Jsonb* costs, Use use) {
  auto& kept = kept_at<PairArguments>(call_site);
  return guarded([&] {
    return use(Pair{kept.first.load(a), kept.second.load(b), kept.costs.load(costs), kept.first.is_repeated()});
  });
}

// For functions whose first two arguments are the graphs.
template <class Use>
auto with_pair(FunctionCallInfo fcinfo, int costs_argument, Use use) {
  return with_pair(fcinfo->flinfo, bytes_of(PG_GETARG_DATUM(0)), bytes_of(PG_GETARG_DATUM(1)),
                   PG_GETARG_JSONB_P(costs_argument), use);
}

// For functions with the arguments of ged_approx: calls use(pair, solution).
template <class Use>
auto with_solution(FunctionCallInfo fcinfo, Use use) {
  const double effort = PG_GETARG_FLOAT8(3);
  const std::string_view method = bytes_of(PG_GETARG_DATUM(4));
  if (!(effort >= 0 && effort <= ged::kMostEffort)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("effort is %g, but must be between 0 and %.0f", effort, ged::kMostEffort));
  }
  return with_pair(fcinfo, 2, [&](const Pair& pair) {
    if (method != "auto" && method != "branch" && method != "soft") {
      throw ged::Error(ged::ErrorKind::bad_argument, "unknown method " + ged::quote(method),
                       "The methods are auto, branch and soft; mata needs a model.");
    }
    const SolverLease solver = pair.solver();
    return use(pair, method == "auto"     ? solver->approximate(pair.a, pair.b, pair.costs, effort)
                     : method == "branch" ? solver->branch(pair.a, pair.b, pair.costs)
                                          : solver->soft(pair.a, pair.b, pair.costs));
  });
}

}  // namespace pg_ged
