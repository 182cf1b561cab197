#include "engine/embedding_cache.hpp"

namespace ged::engine {

EmbeddingCache::Shared EmbeddingCache::embed(const std::string& encoded, PreparedGraph& decoded) {
  return cache_.find(encoded, [&] {
    const auto embedding = std::make_shared<mata::Embedding>(network_.embed(decoded));
    if (!keeps_nodes_) embedding->nodes = std::vector<float>();
    return std::pair(embedding, sizeof(float) * embedding->nodes.size());
  });
}

}  // namespace ged::engine
