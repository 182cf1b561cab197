#include "extension/distances/recent_distances.hpp"

#include <deque>
#include <string>

namespace pg_ged {
namespace {

// Enough for the scans of one plan to take turns. The newest entry stays whatever its size.
constexpr size_t kMostEntries = 16;
constexpr size_t kMostBytes = 1 << 20;

struct Recent {
  std::string query;
  std::string row;
  std::string costs;
  bool relative;
  double distance;

  size_t bytes() const { return query.size() + row.size() + costs.size(); }
  bool matches(const DistanceKey& key) const {
    const bool has_graphs =
        (row == key.row && query == key.query) || (costs.empty() && row == key.query && query == key.row);
    return has_graphs && relative == key.relative && costs == key.costs;
  }
};

std::deque<Recent> entries;
size_t bytes_held = 0;

}  // namespace

void remember_distance(const DistanceKey& key, double distance) {
  entries.push_front(
      {std::string(key.query), std::string(key.row), std::string(key.costs), key.relative, distance});
  bytes_held += entries.front().bytes();
  while (entries.size() > 1 && (entries.size() > kMostEntries || bytes_held > kMostBytes)) {
    bytes_held -= entries.back().bytes();
    entries.pop_back();
  }
}

std::optional<double> recall_distance(const DistanceKey& key) {
  for (const Recent& entry : entries) {
    if (entry.matches(key)) return entry.distance;
  }
  return std::nullopt;
}

}  // namespace pg_ged
