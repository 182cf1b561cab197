#pragma once

#include "core/mata/network.hpp"
#include "extension/distances/pair_call.hpp"
#include "extension/models/store.hpp"

// Distance functions whose third argument names a model.
namespace pg_ged {

// C++ side. A graph that was on the same side of the last pair is not embedded again.
class KeptNetwork {
 public:
  KeptNetwork(const ModelChecksum& of_file, const ged::Model& model);

  double predict(const Pair& pair) { return network_.predict(embed(0, pair.a), embed(1, pair.b)); }

  const ModelChecksum checksum;
  const ged::CandidateSource candidates = [this](ged::PreparedGraph& a, ged::PreparedGraph& b, int top_k) {
    return network_.candidates(embed(0, a), embed(1, b), top_k);
  };

 private:
  const ged::mata::Embedding& embed(int side, ged::PreparedGraph& graph);

  ged::mata::Network network_;
  std::array<std::pair<std::string, ged::mata::Embedding>, 2> last_;
};

// Server side. The network of the model as the active snapshot sees it, which lasts until the next call.
// A session keeps its last few, by checksum, so a replaced model is never mistaken for the new one.
KeptNetwork& network_named(std::string_view name);

}  // namespace pg_ged
