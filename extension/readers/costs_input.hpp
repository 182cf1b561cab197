#pragma once

#include "core/cost/cost_model.hpp"
#include "extension/server/headers.hpp"

namespace pg_ged {

// Empty for null, which stands for unit costs.
inline std::string_view contents_of(Jsonb* costs) {
  return costs == nullptr ? std::string_view() : std::string_view(VARDATA(costs), VARSIZE(costs) - VARHDRSZ);
}

// C++ side. These read the `costs` argument.
ged::RealCosts read_real_costs(Jsonb* costs);
inline ged::CostModel read_costs(Jsonb* costs) { return ged::CostModel(read_real_costs(costs)); }

}  // namespace pg_ged
