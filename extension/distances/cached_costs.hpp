#pragma once

#include "extension/readers/costs_input.hpp"

namespace pg_ged {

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
