#pragma once

#include "core/cost/cost_model.hpp"

namespace ged {

// A label in a cost table that no molecule has, though it looks meant for one that molecules do have.
struct NearMiss {
  std::string given;
  std::string_view meant;
};

// The first, if there is one.
std::optional<NearMiss> find_near_miss(const RealCosts& costs);

}  // namespace ged
