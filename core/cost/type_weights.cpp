#include "core/cost/type_weights.hpp"

#include "core/cost/cost_model.hpp"

namespace ged {

TypeWeights weights_of_types(const EditCosts<Cost>& costs, std::span<const Context> contexts) {
  TypeWeights weights;
  for (const auto& [name, given] : costs.contexts) {
    const Context& context = contexts[weights.size()];
    TypeTable<Cost>& table = weights.emplace_back();
    table.reset(given.types.size(), given.other);
    for (const auto& [type, weight] : given.types) {
      poll();
      table.put(context.type_named(type)) = weight;
    }
  }
  return weights;
}

}  // namespace ged
