#pragma once

#include <optional>
#include <string_view>

// C++ side. The executor evaluates <-> again for each row that an index scan returns; these spare it the solve.
// An entry's key is all that the operator is a function of, and its distance was computed from those very bytes,
// so an entry is never stale.
namespace pg_ged {

struct DistanceKey {
  std::string_view query;
  std::string_view row;
  std::string_view costs;  // empty for the operator on two graphs, which is symmetric
  bool relative = false;
};

void remember_distance(const DistanceKey& key, double distance);
std::optional<double> recall_distance(const DistanceKey& key);

}  // namespace pg_ged
