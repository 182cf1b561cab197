#pragma once

#include "core/mata/network.hpp"
#include "extension/distances/pair_call.hpp"

// Distance functions whose third argument names a model.
namespace pg_ged {

// Server side. The network of the model as the active snapshot sees it, which lasts until the next call.
// A session keeps its last few, by checksum, so a replaced model is never mistaken for the new one.
const ged::mata::Network& network_named(std::string_view name);

// C++ side. The embeddings of a pair; that of a graph which was in the last pair too is not computed again.
std::array<const ged::mata::Embedding*, 2> embed_pair(const ged::mata::Network& network, const Pair& pair);

// Server side. From the arguments of ged_approx with a model, other than the costs.
ged::Measure guided_measure(FunctionCallInfo fcinfo);

// For functions with those arguments: calls use(pair, solution).
template <class Use>
auto with_guided_solution(FunctionCallInfo fcinfo, Use use) {
  return with_solution(fcinfo, PG_GETARG_JSONB_P(5), guided_measure(fcinfo), use);
}

}  // namespace pg_ged
