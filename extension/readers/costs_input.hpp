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

// C++ side. An argument of costs, which is read again only when it changes.
template <class Costs>
class CachedCosts {
 public:
  // Null stands for unit costs.
  const Costs& load(Jsonb* costs) {
    const std::string_view bytes = contents_of(costs);
    if (bytes != bytes_) {
      std::string copy(bytes);
      model_ = costs == nullptr ? Costs() : Costs(read_real_costs(costs));
      bytes_.swap(copy);
      ++version_;
    }
    return model_;
  }
  const Costs& model() const { return model_; }
  int64_t version() const { return version_; }

 private:
  std::string bytes_;
  Costs model_;
  int64_t version_ = 0;
};
using CostsArgument = CachedCosts<ged::CostModel>;

}  // namespace pg_ged
