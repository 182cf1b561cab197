#pragma once

#include <cmath>

#include "extension/distances/query_evaluator.hpp"

namespace pg_ged {

// The SQL functions whose value is that of an edit path, or follows from it.
enum class Distance { between_graphs, from_query, to_graph, approx, guided, relative, exact, similarity };

// Server side. Nothing if the value is NULL.
std::optional<DistanceArguments> read_arguments(Distance function, FunctionCallInfo fcinfo);

// ged_similarity of two graphs that have this many nodes together.
inline double similarity_at(double distance, int nodes) { return nodes == 0 ? 1 : std::exp(-2 * distance / nodes); }
// No greater distance gives this similarity. The margin covers the rounding of log and exp, which is coarse only
// for the very smallest numbers.
inline double greatest_distance_for(double similarity, int nodes) {
  return similarity > 1e-300 ? (1e-9 - std::log(similarity)) * nodes / 2 : HUGE_VAL;
}

}  // namespace pg_ged
