#include "extension/distances/recent_distances.hpp"

#include <deque>
#include <string>

namespace pg_ged {
namespace {

// Enough for the scans of one plan to take turns. The newest entry stays whatever its size.
constexpr size_t kMostEntries = 16;
constexpr size_t kMostBytes = 1 << 20;

struct Recent {
  std::string a;
  std::string b;
  double distance;
};

std::deque<Recent> entries;
size_t bytes_held = 0;

}  // namespace

void remember_distance(std::string_view a, std::string_view b, double distance) {
  entries.push_front({std::string(a), std::string(b), distance});
  bytes_held += a.size() + b.size();
  while (entries.size() > 1 && (entries.size() > kMostEntries || bytes_held > kMostBytes)) {
    bytes_held -= entries.back().a.size() + entries.back().b.size();
    entries.pop_back();
  }
}

std::optional<double> recall_distance(std::string_view a, std::string_view b) {
  for (const Recent& entry : entries) {
    if ((entry.a == a && entry.b == b) || (entry.a == b && entry.b == a)) return entry.distance;
  }
  return std::nullopt;
}

}  // namespace pg_ged
