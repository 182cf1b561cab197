#pragma once

#include "core/cost/cost_model.hpp"
#include "extension/server.hpp"

namespace pg_ged {

// C++ side. Reads the `costs` argument.
ged::CostModel read_costs(Jsonb* costs);

}  // namespace pg_ged
