#pragma once

#include <span>
#include <vector>

#include "core/cost/cost_model.hpp"

namespace ged {

// Real costs as one vector, with a slot for each cost that can be set by itself. Gradients use the same slots.
class CostVector {
 public:
  // Keeping a label costs nothing.
  static constexpr int kFreeSlot = 0;

  explicit CostVector(const RealCosts& costs = {});

  // Each holds slots in place of costs. A substitution has one slot for both directions.
  // The weights of attributes have successive slots.
  const EditCosts<Cost>& node_slots() const { return node_slots_; }
  const EditCosts<Cost>& edge_slots() const { return edge_slots_; }

  const AttributeNames& attributes() const { return attributes_; }
  const TypeWeights& node_type_slots() const { return node_type_slots_; }
  const TypeWeights& edge_type_slots() const { return edge_type_slots_; }

  std::span<const double> values() const { return values_; }
  std::span<double> values() { return values_; }

  // A number for each slot, in the shape of the costs.
  RealCosts shaped(std::span<const double> numbers) const;

 private:
  EditCosts<Cost> assign_slots(const EditCosts<double>& costs);

  std::vector<double> values_{0};
  EditCosts<Cost> node_slots_;
  EditCosts<Cost> edge_slots_;
  AttributeNames attributes_;
  TypeWeights node_type_slots_;
  TypeWeights edge_type_slots_;
};

}  // namespace ged
