#pragma once

#include "core/mata/network.hpp"
#include "engine/graph_cache.hpp"

namespace ged::engine {

// The embeddings that a job has inferred on the CPU. Threads may share one.
class EmbeddingCache {
 public:
  using Shared = std::shared_ptr<const mata::Embedding>;

  // Predictions need only a graph's pooled vector, so many more fit without the nodes'.
  EmbeddingCache(const mata::Network& network, bool keeps_nodes) : network_(network), keeps_nodes_(keeps_nodes) {}

  Shared embed(const std::string& encoded, PreparedGraph& decoded);

 private:
  const mata::Network& network_;
  bool keeps_nodes_;
  GraphCache<mata::Embedding> cache_;
};

}  // namespace ged::engine
