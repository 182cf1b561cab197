#pragma once

#include <cmath>

#include "core/cost/element_costs.hpp"
#include "core/soft/cost_vector.hpp"

namespace ged {

// FoldedCosts in real numbers: what turning one label of a folded graph into another pays of each slot.
//
// Each function calls pay(slot, amount), and takes kNone for a node or an edge that is not there. The amounts are
// the cost's derivatives. Scaling all slots scales the cost alike, so they also add up to it, by Euler's theorem.
class FoldedSlots {
 public:
  FoldedSlots(const Graph& rows, const Graph& columns, const CostVector& costs, bool reversed)
      : values_(costs.values()),
        from_(folding_of(rows, plain_)),
        to_(folding_of(columns, plain_)),
        nodes_(costs.node_slots(), costs.node_type_slots(), from_.nodes, to_.nodes, reversed),
        edges_(costs.edge_slots(), costs.edge_type_slots(), from_.edges, to_.edges, reversed) {}

  template <class Pay>
  void edit_node(int from, int to, Pay pay) const {
    const Folding::Parts a = parts_of(from_.node_parts, from);
    const Folding::Parts b = parts_of(to_.node_parts, to);
    if (from == kNone || to == kNone) {
      rebuild(nodes_, a[0], b[0], pay);
    } else if (!substitute(nodes_, a[0], b[0], pay)) {
      check_priced(kDearestSubstitution);
    }
    change_edge(a[1], b[1], pay);
  }

  template <class Pay>
  void edit_edge(int from, int to, Pay pay) const {
    for (int part = 0; part < 2; ++part)
      change_edge(parts_of(from_.edge_parts, from)[part], parts_of(to_.edge_parts, to)[part], pay);
  }

 private:
  static constexpr double kLargestNorm = 1e15;

  struct ElementSlots {
    ElementSlots(const EditCosts<Cost>& slots, const TypeWeights& types, const Elements& of_rows,
                 const Elements& of_columns, bool reversed)
        : from(of_rows),
          to(of_columns),
          first_weight(slots.attributes.empty() ? 0 : slots.attributes.begin()->second) {
      labels.bind(slots, from.label_names, to.label_names, reversed);
      from_types.bind(types, from);
      to_types.bind(types, to);
    }
    const Elements& from;
    const Elements& to;
    Cost first_weight;
    LabelCosts labels;
    ElementWeights from_types, to_types;
  };

  static Folding::Parts parts_of(const std::vector<Folding::Parts>& parts, int label) {
    return label == kNone ? Folding::Parts{kNone, kNone} : parts[label];
  }

  template <class Pay>
  static void rebuild(const ElementSlots& slots, int element, int image, Pay pay) {
    if (element != kNone) {
      pay(slots.labels.del(slots.from.labels[element]), 1);
      for (const Cost slot : slots.from_types.of(element)) pay(slot, 1);
    }
    if (image != kNone) {
      pay(slots.labels.ins(slots.to.labels[image]), 1);
      for (const Cost slot : slots.to_types.of(image)) pay(slot, 1);
    }
  }

  // False, with nothing paid, if the attributes are too far apart.
  template <class Pay>
  bool substitute(const ElementSlots& slots, int element, int image, Pay pay) const {
    const auto weighted = [&](int name, double difference) {
      return values_[slots.first_weight + name] * difference;
    };
    double squares = 0;
    for_each_difference(
        slots.from, element, slots.to, image,
        [&](int name, double difference) { squares += weighted(name, difference) * weighted(name, difference); },
        [](int /*name*/) {});
    const double norm = std::sqrt(squares);
    if (norm > kLargestNorm) return false;
    pay(slots.labels.sub(slots.from.labels[element], slots.to.labels[image]), 1);
    for (size_t context = 0; context < slots.from.contexts; ++context) {
      if (slots.from.types_of(element)[context] == slots.to.types_of(image)[context]) continue;
      pay(slots.from_types.of(element)[context], 1);
      pay(slots.to_types.of(image)[context], 1);
    }
    // At a norm of 0 the derivative is that for a rising weight.
    for_each_difference(
        slots.from, element, slots.to, image,
        [&](int name, double difference) {
          pay(slots.first_weight + name,
              norm > 0 ? weighted(name, difference) / norm * difference : std::abs(difference));
        },
        [&](int name) { pay(slots.first_weight + name, 1); });
    return true;
  }

  template <class Pay>
  void change_edge(int edge, int image, Pay pay) const {
    double saving = 0;
    if (edge != kNone && image != kNone && from_.directed == to_.directed) {
      rebuild(edges_, edge, image, [&](Cost slot, double amount) { saving += amount * values_[slot]; });
      const bool is_priced =
          substitute(edges_, edge, image, [&](Cost slot, double amount) { saving -= amount * values_[slot]; });
      if (is_priced && saving >= 0 && substitute(edges_, edge, image, pay)) return;
    }
    rebuild(edges_, edge, image, pay);
  }

  std::span<const double> values_;
  Folding plain_;
  const Folding& from_;
  const Folding& to_;
  ElementSlots nodes_;
  ElementSlots edges_;
};

}  // namespace ged
