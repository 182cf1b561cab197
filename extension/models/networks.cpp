#include "extension/models/networks.hpp"

#include <list>

#include "extension/models/store.hpp"

namespace pg_ged {
namespace {

constexpr size_t kMostKeptNetworks = 8;

struct KeptNetwork {
  KeptNetwork(const ModelChecksum& of_file, const ged::Model& model)
      : checksum(of_file), network(model.vocabulary, model.tensors) {}
  ModelChecksum checksum;
  ged::mata::Network network;
};
std::list<KeptNetwork> kept_networks;  // the last used first

// The graph that was last on one side of a pair.
struct KeptEmbedding {
  const ged::mata::Network* network = nullptr;
  ged::Graph graph;
  ged::mata::Embedding embedding;

  const ged::mata::Embedding* embed(const ged::mata::Network& wanted, ged::PreparedGraph& prepared) {
    if (network != &wanted || std::is_neq(ged::compare(graph, prepared.graph()))) {
      network = nullptr;
      embedding = wanted.embed(prepared);
      graph = prepared.graph();
      network = &wanted;
    }
    return &embedding;
  }
};
std::array<KeptEmbedding, 2> kept_embeddings;

}  // namespace

const ged::mata::Network& network_named(std::string_view name) {
  const ModelChecksum checksum = fetch_model_checksum(name, ged::ModelKind::mata);
  const auto kept = std::ranges::find(kept_networks, checksum, &KeptNetwork::checksum);
  if (kept != kept_networks.end()) {
    kept_networks.splice(kept_networks.begin(), kept_networks, kept);
  } else {
    const std::string_view file = fetch_model(name, ged::ModelKind::mata);
    guarded([&] {
      kept_embeddings = {};  // a new network may get the address of a dropped one
      kept_networks.emplace_front(checksum, ged::read_model(file, ged::ModelKind::mata));
      if (kept_networks.size() > kMostKeptNetworks) kept_networks.pop_back();
    });
  }
  return kept_networks.front().network;
}

std::array<const ged::mata::Embedding*, 2> embed_pair(const ged::mata::Network& network, const Pair& pair) {
  return {kept_embeddings[0].embed(network, pair.a), kept_embeddings[1].embed(network, pair.b)};
}

ged::Measure guided_measure(FunctionCallInfo fcinfo) {
  const ged::mata::Network& network = network_named(bytes_of(PG_GETARG_DATUM(2)));
  const std::string_view method = bytes_of(PG_GETARG_DATUM(4));
  return {.method = guarded([&] { return ged::method_named(method, true); }),
          .effort = PG_GETARG_FLOAT8(6),
          .model = &network,
          .top_k = PG_GETARG_INT32(3)};
}

}  // namespace pg_ged
