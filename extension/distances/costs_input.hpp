#pragma once

#include "core/cost/cost_model.hpp"
#include "extension/server/headers.hpp"

namespace pg_ged {

// C++ side. These read the `costs` argument.
ged::RealCosts read_real_costs(Jsonb* costs);
inline ged::CostModel read_costs(Jsonb* costs) { return ged::CostModel(read_real_costs(costs)); }

}  // namespace pg_ged
