#pragma once

#include "core/mata/guided_solver.hpp"
#include "core/mata/network.hpp"
#include "extension/distances/pair_call.hpp"

// Distance functions whose third argument names a model.
namespace pg_ged {

// Server side. The network of the model as the active snapshot sees it, which lasts until the next call.
// A session keeps its last few, by checksum, so a replaced model is never mistaken for the new one.
const ged::mata::Network& network_named(std::string_view name);

// C++ side. The embeddings of a pair; that of a graph which was in the last pair too is not computed again.
std::array<const ged::mata::Embedding*, 2> embed_pair(const ged::mata::Network& network, const Pair& pair);

// Server side. The arguments of ged_approx from top_k on, other than the costs.
ged::mata::Settings read_guided_settings(FunctionCallInfo fcinfo);

// For functions with the arguments of ged_approx with a model: calls use(pair, solution).
template <class Use>
auto with_guided_solution(FunctionCallInfo fcinfo, Use use) {
  constexpr int kCostsArgument = 5;
  const ged::mata::Network& network = network_named(bytes_of(PG_GETARG_DATUM(2)));
  const ged::mata::Settings settings = read_guided_settings(fcinfo);
  return with_pair(fcinfo, kCostsArgument, [&](const Pair& pair) {
    const SolverLease model_free = pair.solver();
    ged::mata::GuidedSolver solver;
    return use(pair, solver.solve(*model_free.operator->(), pair.a, pair.b, pair.costs, settings, [&] {
      const auto [a, b] = embed_pair(network, pair);
      return network.candidates(*a, *b, settings.top_k);
    }));
  });
}

}  // namespace pg_ged
