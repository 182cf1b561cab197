#pragma once

#include "core/error.hpp"
#include "core/search/evaluator.hpp"
#include "extension/distances/cached_costs.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {

// The two graphs and the costs of a distance function, kept for each place in a query that calls it.
struct PairArguments {
  ged::PreparedGraph first;
  ged::PreparedGraph second;
  CostsArgument costs;
};

struct Pair {
  ged::PreparedGraph& a;
  ged::PreparedGraph& b;
  const ged::CostModel& costs;
  ged::Measure measure;

  ged::Solution solve() const { return ged::find_path(a, b, measure); }
  ged::Problem problem() const {
    ged::Problem posed;
    posed.bind(a.graph(), b.graph(), costs);
    return posed;
  }
};

// Server side. Gives the measure its costs, and calls `use` on the C++ side.
template <class Use>
auto with_pair(FmgrInfo* call_site, std::string_view a, std::string_view b, Jsonb* costs, ged::Measure measure,
               Use use) {
  auto& kept = kept_at<PairArguments>(call_site);
  return guarded([&] {
    measure.check_ranges();
    measure.costs = &kept.costs.load(costs);
    return use(Pair{kept.first.load(a), kept.second.load(b), *measure.costs, measure});
  });
}

// For functions whose first two arguments are the graphs.
template <class Use>
auto with_pair(FunctionCallInfo fcinfo, Jsonb* costs, const ged::Measure& measure, Use use) {
  return with_pair(fcinfo->flinfo, bytes_of(PG_GETARG_DATUM(0)), bytes_of(PG_GETARG_DATUM(1)), costs, measure, use);
}

// Server side. From the arguments of ged_approx, other than the costs.
inline ged::Measure approx_measure(FunctionCallInfo fcinfo) {
  const std::string_view method = bytes_of(PG_GETARG_DATUM(4));
  return {.method = guarded([&] { return ged::method_named(method, false); }), .effort = PG_GETARG_FLOAT8(3)};
}

// Calls use(pair, solution).
template <class Use>
auto with_solution(FunctionCallInfo fcinfo, Jsonb* costs, const ged::Measure& measure, Use use) {
  return with_pair(fcinfo, costs, measure, [&](const Pair& pair) { return use(pair, pair.solve()); });
}

// For functions with the arguments of ged_approx.
template <class Use>
auto with_solution(FunctionCallInfo fcinfo, Use use) {
  return with_solution(fcinfo, PG_GETARG_JSONB_P(2), approx_measure(fcinfo), use);
}

}  // namespace pg_ged
