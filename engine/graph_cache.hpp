#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

namespace ged::engine {

// What a job has derived from stored graphs, up to 256 MB. Threads may share one.
template <class Value>
class GraphCache {
 public:
  using Shared = std::shared_ptr<const Value>;

  // Calls make() unless the graph is known. It returns the value and the bytes that this takes.
  template <class Make>
  Shared find(std::string_view encoded, Make make) {
    Shard& shard = shards_[Hash()(encoded) % kShards];
    {
      const std::lock_guard lock(shard.mutex);
      if (const auto known = shard.values.find(encoded); known != shard.values.end()) return known->second;
    }
    const auto [value, value_bytes] = make();
    const size_t bytes = encoded.size() + value_bytes + kBytesAround;
    if (bytes > kMostShardBytes) return value;

    const std::lock_guard lock(shard.mutex);
    if ((shard.bytes += bytes) > kMostShardBytes) {
      shard.values.clear();
      shard.bytes = bytes;
    }
    return shard.values[std::string(encoded)] = value;
  }

 private:
  static constexpr size_t kShards = 64;
  static constexpr size_t kMostShardBytes = (size_t{256} << 20) / kShards;
  static constexpr size_t kBytesAround = 512;

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name
  };
  struct Shard {
    std::mutex mutex;
    std::unordered_map<std::string, Shared, Hash, std::equal_to<>> values;
    size_t bytes = 0;
  };

  std::array<Shard, kShards> shards_;
};

}  // namespace ged::engine
