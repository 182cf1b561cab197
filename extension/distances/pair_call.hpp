#pragma once

#include "core/error.hpp"
#include "core/search/cascade.hpp"
#include "extension/distances/arguments.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {

// The two graphs and the costs of a distance function, kept for each place in a query that calls it.
struct PairArguments {
  GraphArgument first;
  GraphArgument second;
  CostsArgument costs;

  ged::Cascade cascade;
  // The query's side and version, the version of the costs, the method and whether it is relative.
  std::optional<std::tuple<bool, int64_t, int64_t, ged::Method, bool>> cascade_is_for;
};

struct Pair {
  ged::PreparedGraph& a;
  ged::PreparedGraph& b;
  const ged::CostModel& costs;
  ged::Measure measure;
  PairArguments& kept;

  SolverLease solver() const { return {a.graph(), b.graph()}; }
  ged::Problem problem() const {
    ged::Problem posed;
    posed.bind(a.graph(), b.graph(), costs);
    return posed;
  }
  // The filters from the graph that was also in the last call, if one was, and the other graph.
  std::pair<ged::Cascade&, ged::PreparedGraph&> cascade() const {
    using Direction = ged::Cascade::Direction;
    const bool from_a = kept.first.is_repeated();
    const std::tuple wanted{from_a, (from_a ? kept.first : kept.second).version(), kept.costs.version(),
                            measure.method, measure.relative};
    if (kept.cascade_is_for != wanted) {
      kept.cascade_is_for.reset();
      kept.cascade.aim(from_a ? a : b, measure, from_a ? Direction::from_query : Direction::to_query);
      kept.cascade_is_for = wanted;
    }
    return {kept.cascade, from_a ? b : a};
  }
};

// Server side. What a place in a query keeps from one call to the next.
template <class Arguments>
Arguments& kept_at(FmgrInfo* call_site) {
  if (call_site->fn_extra == nullptr) call_site->fn_extra = make_in<Arguments>(call_site->fn_mcxt);
  return *static_cast<Arguments*>(call_site->fn_extra);
}

// Server side. Gives the measure its costs, and calls `use` on the C++ side.
template <class Use>
auto with_pair(FmgrInfo* call_site, std::string_view a, std::string_view b, Jsonb* costs, ged::Measure measure,
               Use use) {
  auto& kept = kept_at<PairArguments>(call_site);
  return guarded([&] {
    measure.check_ranges();
    measure.costs = &kept.costs.load(costs);
    return use(Pair{kept.first.load(a), kept.second.load(b), *measure.costs, measure, kept});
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

// C++ side. The path that the pair's measure finds. It lasts until the next call.
const ged::Solution& solve(const Pair& pair, ged::Solver& solver);

// Calls use(pair, solution).
template <class Use>
auto with_solution(FunctionCallInfo fcinfo, Jsonb* costs, const ged::Measure& measure, Use use) {
  return with_pair(fcinfo, costs, measure,
                   [&](const Pair& pair) { return use(pair, solve(pair, *pair.solver())); });
}

// For functions with the arguments of ged_approx.
template <class Use>
auto with_solution(FunctionCallInfo fcinfo, Use use) {
  return with_solution(fcinfo, PG_GETARG_JSONB_P(2), approx_measure(fcinfo), use);
}

}  // namespace pg_ged
