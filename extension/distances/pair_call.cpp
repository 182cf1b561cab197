#include "core/mata/guided_solver.hpp"
#include "extension/models/networks.hpp"

namespace pg_ged {

const ged::Solution& solve(const Pair& pair, ged::Solver& solver) {
  const ged::mata::Network* network = pair.measure.model;
  if (network == nullptr) return solver.solve(pair.a, pair.b, pair.measure);
  // The guided solver's memory is freed after each pair.
  static ged::Solution guided;
  guided = ged::mata::GuidedSolver().solve(solver, pair.a, pair.b, pair.measure, [&] {
    const auto [a, b] = embed_pair(*network, pair);
    return network->candidates(*a, *b, pair.measure.top_k);
  });
  return guided;
}

}  // namespace pg_ged
