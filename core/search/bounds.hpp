#pragma once

#include "core/search/evaluator.hpp"

namespace ged {

// What a search proved of a measure's value, and the mapping that costs `upper`.
struct Bounds {
  double lower;
  double upper;
  bool is_exact;
  Mapping mapping;
};

inline Bounds bounds_between(PreparedGraph& a, PreparedGraph& b, const Measure& measure) {
  Solution solution = find_path(a, b, measure);
  const Cost rebuild = measure.relative ? rebuild_cost(a.graph(), b.graph(), *measure.costs) : 0;
  const double upper = measure.value_of(solution.upper, rebuild);
  const double lower = measure.value_of(solution.doubled_lower, 2 * rebuild) / (measure.relative ? 1 : 2);
  return {solution.is_proved() ? upper : lower, upper, solution.is_proved(), std::move(solution.mapping)};
}

}  // namespace ged
