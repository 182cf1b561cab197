#include "extension/distances/pair_call.hpp"

#include "core/search/bounds.hpp"
#include "extension/distances/networks.hpp"
#include "extension/distances/query.hpp"

using namespace pg_ged;

std::optional<DistanceArguments> pg_ged::read_arguments(Distance function, FunctionCallInfo fcinfo) {
  const auto method = [&](bool has_model) {
    return guarded([&, name = bytes_of(PG_GETARG_DATUM(4))] { return ged::method_named(name, has_model); });
  };
  switch (function) {
    case Distance::between_graphs:
      return graph_arguments(fcinfo, nullptr);
    case Distance::approx:
    case Distance::similarity:
      return graph_arguments(fcinfo, PG_GETARG_JSONB_P(2),
                             {.method = method(false), .effort = PG_GETARG_FLOAT8(3)});
    case Distance::guided: {
      const auto* source = &network_named(bytes_of(PG_GETARG_DATUM(2))).candidates;
      return graph_arguments(fcinfo, PG_GETARG_JSONB_P(5),
                             {.method = method(true),
                              .effort = PG_GETARG_FLOAT8(6),
                              .candidates = source,
                              .top_k = PG_GETARG_INT32(3)});
    }
    case Distance::relative:
      return graph_arguments(fcinfo, PG_GETARG_JSONB_P(2), {.effort = PG_GETARG_FLOAT8(3), .relative = true});
    case Distance::exact:
      return graph_arguments(fcinfo, PG_GETARG_JSONB_P(2), {.method = ged::Method::exact});
    default:
      const int row = function == Distance::from_query ? 0 : 1;
      const std::optional<GraphQuery> query = read_query(PG_GETARG_DATUM(1 - row));
      if (!query) return std::nullopt;
      return {{query->graph, bytes_of(PG_GETARG_DATUM(row)), query->costs, {.relative = query->relative}}};
  }
}

namespace {

Datum distance_of(Distance function, FunctionCallInfo fcinfo) {
  const std::optional<DistanceArguments> given = read_arguments(function, fcinfo);
  if (!given) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(with_pair(fcinfo, *given, [&](const Pair& pair) {
    const double distance = ged::value_between(pair.a, pair.b, pair.measure);
    const int nodes = pair.a.graph().node_count() + pair.b.graph().node_count();
    return function == Distance::similarity ? similarity_at(distance, nodes) : distance;
  }));
}

Datum is_in_ball(FmgrInfo* call_site, std::string_view graph, const Ball& ball) {
  DistanceArguments pair{ball.center.graph, graph, ball.center.costs, ball.measure()};
  if (!ball.from_center) std::swap(pair.from, pair.to);
  auto& evaluator = kept_at<QueryEvaluator>(call_site);
  PG_RETURN_BOOL(guarded([&] {
    ged::Screening screening;
    return evaluator.admits(evaluator.load(pair), ball.max_distance, screening);
  }));
}

Datum is_within(FunctionCallInfo fcinfo, bool relative, bool screens_only) {
  const Ball ball{
      {bytes_of(PG_GETARG_DATUM(0)), PG_GETARG_JSONB_P(3), relative}, PG_GETARG_FLOAT8(2), true, screens_only};
  return is_in_ball(fcinfo->flinfo, bytes_of(PG_GETARG_DATUM(1)), ball);
}

}  // namespace

SQL_FUNCTION(ged_distance) { return distance_of(Distance::between_graphs, fcinfo); }
SQL_FUNCTION(ged_distance_from_query) { return distance_of(Distance::from_query, fcinfo); }
SQL_FUNCTION(ged_distance_to_graph) { return distance_of(Distance::to_graph, fcinfo); }
SQL_FUNCTION(ged_approx) { return distance_of(Distance::approx, fcinfo); }
SQL_FUNCTION(ged_approx_with_model) { return distance_of(Distance::guided, fcinfo); }
SQL_FUNCTION(ged_relative) { return distance_of(Distance::relative, fcinfo); }
SQL_FUNCTION(ged_exact) { return distance_of(Distance::exact, fcinfo); }
SQL_FUNCTION(ged_similarity) { return distance_of(Distance::similarity, fcinfo); }

SQL_FUNCTION(ged_predict) {
  KeptNetwork& network = network_named(bytes_of(PG_GETARG_DATUM(2)));
  PG_RETURN_FLOAT8(
      with_pair(fcinfo, graph_arguments(fcinfo, nullptr), [&](const Pair& pair) { return network.predict(pair); }));
}

SQL_FUNCTION(ged_bounds) {
  TupleDesc columns = nullptr;
  get_call_result_type(fcinfo, nullptr, &columns);
  std::array<Datum, 3> values = with_pair(fcinfo, *read_arguments(Distance::approx, fcinfo), [](const Pair& pair) {
    const ged::Bounds bounds = ged::bounds_between(pair.a, pair.b, pair.measure);
    return std::array{Float8GetDatum(bounds.lower), Float8GetDatum(bounds.upper), BoolGetDatum(bounds.is_exact)};
  });
  bool nulls[3] = {};
  return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values.data(), nulls));
}

SQL_FUNCTION(ged_within) { return is_within(fcinfo, false, false); }

SQL_FUNCTION(ged_may_be_within) { return is_within(fcinfo, PG_GETARG_BOOL(4), true); }

SQL_FUNCTION(ged_in_ball) {
  const std::optional<Ball> ball = read_ball(PG_GETARG_DATUM(1));
  if (!ball) PG_RETURN_NULL();
  return is_in_ball(fcinfo->flinfo, bytes_of(PG_GETARG_DATUM(0)), *ball);
}
