#include <cmath>

#include "extension/distances/query.hpp"
#include "extension/distances/recent_distances.hpp"
#include "extension/models/networks.hpp"
#include "extension/plans/sort_cutoff.hpp"

using namespace pg_ged;
using ged::Measure;

namespace {

// Nothing if it is proved to be above the cutoff.
std::optional<double> value_up_to(const Pair& pair, double cutoff) {
  if (cutoff < HUGE_VAL) {
    const auto [cascade, row] = pair.cascade();
    if (cascade.refutes(row.graph(), cutoff)) return std::nullopt;
    if (pair.measure.method == ged::Method::exact) return cascade.solve_up_to(*pair.solver(), row, cutoff);
  }
  const ged::Cost rebuild_cost =
      pair.measure.relative ? ged::rebuild_cost(pair.a.graph(), pair.b.graph(), pair.costs) : 0;
  return pair.measure.value_of(solve(pair, *pair.solver()).upper, rebuild_cost);
}

// The distance, or infinity if a sort is bound to discard the row.
double sort_key(FmgrInfo* call_site, const Pair& pair) {
  SortCutoff* sort = SortCutoff::fed_by(call_site, SortCutoff::Order::rising);
  if (sort == nullptr) return *value_up_to(pair, HUGE_VAL);
  return sort->note(value_up_to(pair, sort->cutoff()).value_or(HUGE_VAL));
}

Datum distance_of(FunctionCallInfo fcinfo, Jsonb* costs, const Measure& measure) {
  PG_RETURN_FLOAT8(
      with_pair(fcinfo, costs, measure, [&](const Pair& pair) { return sort_key(fcinfo->flinfo, pair); }));
}

Datum distance_from(FmgrInfo* call_site, const GraphQuery& query, std::string_view row) {
  if (const auto known = recall_distance({query.graph, row, contents_of(query.costs), query.relative}))
    PG_RETURN_FLOAT8(*known);
  PG_RETURN_FLOAT8(with_pair(call_site, query.graph, row, query.costs, {.relative = query.relative},
                             [&](const Pair& pair) { return sort_key(call_site, pair); }));
}

Datum distance_from_query(FunctionCallInfo fcinfo, int query_argument) {
  const std::optional<GraphQuery> query = read_query(PG_GETARG_DATUM(query_argument));
  if (!query) PG_RETURN_NULL();
  return distance_from(fcinfo->flinfo, *query, bytes_of(PG_GETARG_DATUM(1 - query_argument)));
}

bool is_in_ball(FmgrInfo* call_site, std::string_view graph, const Ball& ball) {
  const std::string_view center = ball.center.graph;
  return with_pair(call_site, ball.from_center ? center : graph, ball.from_center ? graph : center,
                   ball.center.costs, {.relative = ball.center.relative}, [&](const Pair& pair) {
                     const auto [cascade, row] = pair.cascade();
                     if (ball.screens_only) return !cascade.refutes(row.graph(), ball.max_distance);
                     return !cascade.refutes(row.graph(), ball.max_distance,
                                             ged::Cascade::kStagesBeforeExactSearch) &&
                            cascade.search_within(*pair.solver(), row, ball.max_distance);
                   });
}

Datum is_within(FunctionCallInfo fcinfo, bool relative, bool screens_only) {
  const Ball ball{
      {bytes_of(PG_GETARG_DATUM(0)), PG_GETARG_JSONB_P(3), relative}, PG_GETARG_FLOAT8(2), true, screens_only};
  PG_RETURN_BOOL(is_in_ball(fcinfo->flinfo, bytes_of(PG_GETARG_DATUM(1)), ball));
}

}  // namespace

SQL_FUNCTION(ged_distance) {
  return distance_from(fcinfo->flinfo, {bytes_of(PG_GETARG_DATUM(0))}, bytes_of(PG_GETARG_DATUM(1)));
}

SQL_FUNCTION(ged_distance_from_query) { return distance_from_query(fcinfo, 1); }

SQL_FUNCTION(ged_distance_to_graph) { return distance_from_query(fcinfo, 0); }

SQL_FUNCTION(ged_approx) { return distance_of(fcinfo, PG_GETARG_JSONB_P(2), approx_measure(fcinfo)); }

SQL_FUNCTION(ged_approx_with_model) { return distance_of(fcinfo, PG_GETARG_JSONB_P(5), guided_measure(fcinfo)); }

SQL_FUNCTION(ged_relative) {
  return distance_of(fcinfo, PG_GETARG_JSONB_P(2), {.effort = PG_GETARG_FLOAT8(3), .relative = true});
}

SQL_FUNCTION(ged_exact) { return distance_of(fcinfo, PG_GETARG_JSONB_P(2), {.method = ged::Method::exact}); }

SQL_FUNCTION(ged_predict) {
  const ged::mata::Network& network = network_named(bytes_of(PG_GETARG_DATUM(2)));
  PG_RETURN_FLOAT8(with_pair(fcinfo, nullptr, {}, [&](const Pair& pair) {
    const auto [first, second] = embed_pair(network, pair);
    return network.predict(*first, *second);
  }));
}

SQL_FUNCTION(ged_similarity) {
  PG_RETURN_FLOAT8(with_pair(fcinfo, PG_GETARG_JSONB_P(2), approx_measure(fcinfo), [&](const Pair& pair) {
    const int nodes = pair.a.graph().node_count() + pair.b.graph().node_count();
    SortCutoff* sort = SortCutoff::fed_by(fcinfo->flinfo, SortCutoff::Order::falling);
    // The margin covers the rounding of log and exp, which is coarse only for the very smallest numbers.
    const bool has_cutoff = sort != nullptr && sort->cutoff() > 1e-300;
    const double cutoff = has_cutoff ? (1e-9 - std::log(sort->cutoff())) * nodes / 2 : HUGE_VAL;
    const double similarity = nodes == 0 ? 1 : std::exp(-2 * value_up_to(pair, cutoff).value_or(HUGE_VAL) / nodes);
    return sort == nullptr ? similarity : sort->note(similarity);
  }));
}

SQL_FUNCTION(ged_bounds) {
  TupleDesc columns = nullptr;
  get_call_result_type(fcinfo, nullptr, &columns);
  std::array<Datum, 3> values = with_solution(fcinfo, [](const Pair& pair, const ged::Solution& solution) {
    const bool is_exact = solution.doubled_lower == 2 * solution.upper;
    const double upper = pair.costs.to_distance(solution.upper);
    const double lower = is_exact ? upper : pair.costs.to_distance(solution.doubled_lower) / 2;
    return std::array{Float8GetDatum(lower), Float8GetDatum(upper), BoolGetDatum(is_exact)};
  });
  bool nulls[3] = {};
  return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values.data(), nulls));
}

SQL_FUNCTION(ged_within) { return is_within(fcinfo, false, false); }

SQL_FUNCTION(ged_may_be_within) { return is_within(fcinfo, PG_GETARG_BOOL(4), true); }

SQL_FUNCTION(ged_in_ball) {
  const std::optional<Ball> ball = read_ball(PG_GETARG_DATUM(1));
  if (!ball) PG_RETURN_NULL();
  PG_RETURN_BOOL(is_in_ball(fcinfo->flinfo, bytes_of(PG_GETARG_DATUM(0)), *ball));
}
