#include "extension/distances/networks.hpp"

#include <list>

namespace pg_ged {
namespace {

constexpr size_t kMostKeptNetworks = 8;

std::list<KeptNetwork> kept_networks;  // the last used first

}  // namespace

KeptNetwork::KeptNetwork(const ModelChecksum& of_file, const ged::Model& model)
    : checksum(of_file), network_(model.vocabulary, model.tensors) {}

const ged::mata::Embedding& KeptNetwork::embed(int side, ged::PreparedGraph& graph) {
  auto& [encoded, embedding] = last_[side];
  if (encoded != graph.encoded()) {
    encoded.clear();
    embedding = network_.embed(graph);
    encoded = graph.encoded();
  }
  return embedding;
}

KeptNetwork& network_named(std::string_view name) {
  const ModelChecksum checksum = fetch_model_checksum(name, ged::ModelKind::mata);
  const auto kept = std::ranges::find(kept_networks, checksum, &KeptNetwork::checksum);
  if (kept != kept_networks.end()) {
    kept_networks.splice(kept_networks.begin(), kept_networks, kept);
  } else {
    const std::string_view file = fetch_model(name, ged::ModelKind::mata);
    guarded([&] {
      kept_networks.emplace_front(checksum, ged::read_model(file, ged::ModelKind::mata));
      if (kept_networks.size() > kMostKeptNetworks) kept_networks.pop_back();
    });
  }
  return kept_networks.front();
}

}  // namespace pg_ged
