#pragma once

#include <cmath>

#include "extension/distances/query_evaluator.hpp"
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

// The SQL functions whose value is that of an edit path, or follows from it.
enum class Distance { between_graphs, from_query, to_graph, approx, guided, relative, exact, similarity };

// Server side. Of that function, or of any other with the same arguments. Nothing if the value is NULL.
std::optional<DistanceArguments> read_arguments(Distance function, FunctionCallInfo fcinfo);
// Server side. For functions whose first two arguments are the graphs.
inline DistanceArguments graph_arguments(FunctionCallInfo fcinfo, Jsonb* costs, const ged::Measure& measure = {}) {
  return {bytes_of(PG_GETARG_DATUM(0)), bytes_of(PG_GETARG_DATUM(1)), costs, measure};
}

// Server side. Calls use(pair) on the C++ side.
template <class Use>
auto with_pair(FunctionCallInfo fcinfo, DistanceArguments given, Use use) {
  auto& kept = kept_at<PairArguments>(fcinfo->flinfo);
  return guarded([&] {
    given.measure.check_ranges();
    given.measure.costs = &kept.costs.load(given.costs);
    return use(Pair{kept.first.load(given.from), kept.second.load(given.to), *given.measure.costs, given.measure});
  });
}

// Calls use(pair, solution).
template <class Use>
auto with_solution(FunctionCallInfo fcinfo, Distance like, Use use) {
  return with_pair(fcinfo, *read_arguments(like, fcinfo),
                   [&](const Pair& pair) { return use(pair, pair.solve()); });
}

// ged_similarity of two graphs that have this many nodes together.
inline double similarity_at(double distance, int nodes) { return nodes == 0 ? 1 : std::exp(-2 * distance / nodes); }
// No greater distance gives this similarity. The margin covers the rounding of log and exp, which is coarse only
// for the very smallest numbers.
inline double greatest_distance_for(double similarity, int nodes) {
  return similarity > 1e-300 ? (1e-9 - std::log(similarity)) * nodes / 2 : HUGE_VAL;
}

// Server side. Subscripted from 0, as nodes are numbered, and with NULL for a deleted node.
inline Datum array_of(const ged::Mapping& mapping) {
  int size = ged::count_of(mapping);
  int first_subscript = 0;
  auto* images = static_cast<Datum*>(palloc(size * sizeof(Datum)));
  auto* deleted = static_cast<bool*>(palloc(size));
  for (int node = 0; node < size; ++node) {
    images[node] = Int32GetDatum(mapping[node]);
    deleted[node] = mapping[node] == ged::kNone;
  }
  return PointerGetDatum(
      construct_md_array(images, deleted, 1, &size, &first_subscript, INT4OID, sizeof(int32), true, TYPALIGN_INT));
}

}  // namespace pg_ged
