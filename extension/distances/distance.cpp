#include <cmath>

#include "extension/distances/recent_distances.hpp"
#include "extension/index/ball.hpp"
#include "extension/models/networks.hpp"

using namespace pg_ged;

namespace {

bool is_within(const Pair& pair, double max_distance) {
  const ged::Comparison comparison = pair.a_is_repeated ? ged::Comparison{pair.b, pair.a, pair.costs, true}
                                                        : ged::Comparison{pair.a, pair.b, pair.costs};
  return pair.solver()->within(comparison, pair.costs.greatest_within(max_distance));
}

double distance_of(const Pair& pair, const ged::Solution& solution) {
  return pair.costs.to_distance(solution.upper);
}

}  // namespace

SQL_FUNCTION(ged_distance) {
  const std::string_view a = bytes_of(PG_GETARG_DATUM(0));
  const std::string_view b = bytes_of(PG_GETARG_DATUM(1));
  if (const std::optional<double> known = recall_distance(a, b)) PG_RETURN_FLOAT8(*known);
  PG_RETURN_FLOAT8(with_pair(fcinfo->flinfo, a, b, nullptr, [](const Pair& pair) {
    return static_cast<double>(pair.solver()->approximate(pair.a, pair.b, pair.costs, ged::kDefaultEffort).upper);
  }));
}

SQL_FUNCTION(ged_approx) { PG_RETURN_FLOAT8(with_solution(fcinfo, distance_of)); }

SQL_FUNCTION(ged_approx_with_model) { PG_RETURN_FLOAT8(with_guided_solution(fcinfo, distance_of)); }

SQL_FUNCTION(ged_predict) {
  const ged::mata::Network& network = network_named(bytes_of(PG_GETARG_DATUM(2)));
  const std::string_view a = bytes_of(PG_GETARG_DATUM(0));
  const std::string_view b = bytes_of(PG_GETARG_DATUM(1));
  PG_RETURN_FLOAT8(with_pair(fcinfo->flinfo, a, b, nullptr, [&](const Pair& pair) {
    const auto [first, second] = embed_pair(network, pair);
    return network.predict(*first, *second);
  }));
}

SQL_FUNCTION(ged_similarity) {
  PG_RETURN_FLOAT8(with_solution(fcinfo, [](const Pair& pair, const ged::Solution& solution) {
    const int nodes = pair.a.graph().node_count() + pair.b.graph().node_count();
    return nodes == 0 ? 1 : std::exp(-2 * pair.costs.to_distance(solution.upper) / nodes);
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

SQL_FUNCTION(ged_exact) {
  PG_RETURN_FLOAT8(with_pair(fcinfo, 2, [](const Pair& pair) {
    return pair.costs.to_distance(pair.solver()->exact(pair.a, pair.b, pair.costs).upper);
  }));
}

SQL_FUNCTION(ged_within) {
  const double max_distance = PG_GETARG_FLOAT8(2);
  PG_RETURN_BOOL(with_pair(fcinfo, 3, [&](const Pair& pair) { return is_within(pair, max_distance); }));
}

SQL_FUNCTION(ged_in_ball) {
  const std::optional<Ball> ball = read_ball(PG_GETARG_DATUM(1));
  if (!ball) PG_RETURN_NULL();
  const std::string_view graph = bytes_of(PG_GETARG_DATUM(0));
  PG_RETURN_BOOL(with_pair(fcinfo->flinfo, ball->from_center ? ball->center : graph,
                           ball->from_center ? graph : ball->center, ball->costs,
                           [&](const Pair& pair) { return is_within(pair, ball->max_distance); }));
}
