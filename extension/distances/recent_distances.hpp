#pragma once

#include <optional>
#include <string_view>

// C++ side. The executor evaluates <-> again for each row that an index scan returns; these spare it the
// solve. The operator is a function of the two values alone, so an entry is never stale.
namespace pg_ged {

void remember_distance(std::string_view a, std::string_view b, double distance);
std::optional<double> recall_distance(std::string_view a, std::string_view b);

}  // namespace pg_ged
