#include "core/soft/cost_vector.hpp"

#include "core/interrupt.hpp"

namespace ged {

CostVector::CostVector(const RealCosts& costs)
    : node_slots_(assign_slots(costs.nodes)),
      edge_slots_(assign_slots(costs.edges)),
      attributes_(costs.attribute_names()),
      node_type_slots_(weights_of_types(node_slots_, attributes_.node_contexts)),
      edge_type_slots_(weights_of_types(edge_slots_, attributes_.edge_contexts)) {
  checked_largest(costs);
}

EditCosts<Cost> CostVector::assign_slots(const EditCosts<double>& costs) {
  EditCosts<Cost> slots = convert_each<Cost>(costs, [&](double cost) {
    values_.push_back(cost);
    return std::ssize(values_) - 1;
  });
  for (auto& [name, entry] : slots.labels) {
    for (auto& [other, slot] : entry.sub) {
      poll();
      if (other <= name) slot = other == name ? kFreeSlot : slots.labels.at(other).sub.at(name);
    }
  }
  for (const auto& [name, weight] : costs.attributes) {
    slots.attributes[name] = std::ssize(values_);
    values_.push_back(weight);
  }
  return slots;
}

RealCosts CostVector::shaped(std::span<const double> numbers) const {
  const auto shape = [&](const EditCosts<Cost>& slots) {
    EditCosts<double> costs = convert_each<double>(slots, [&](Cost slot) { return numbers[slot]; });
    for (const auto& [name, slot] : slots.attributes) costs.attributes[name] = numbers[slot];
    return costs;
  };
  return {shape(node_slots_), shape(edge_slots_)};
}

}  // namespace ged
