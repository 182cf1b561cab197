#pragma once

#include <cmath>

#include "core/cost/assignment.hpp"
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
  // An assignment takes integers.
  static constexpr double kGainSteps = 0x1p48;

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

  // Negative if the edge is not worth keeping.
  double saving(int edge, int image) const {
    double saved = 0;
    rebuild(edges_, edge, image, [&](Cost slot, double amount) { saved += amount * values_[slot]; });
    const auto spend = [&](Cost slot, double amount) { saved -= amount * values_[slot]; };
    return from_.directed == to_.directed && substitute(edges_, edge, image, spend) ? saved : -1;
  }

  // Of two bundles of parallel edges, as PairOfElements::match_bundles().
  Mapping match_bundles(int edge, int rows, int image, int columns) const {
    double most = 0;
    for (int cell = 0; cell < rows * columns; ++cell)
      most = std::max(most, saving(edge + cell / columns, image + cell % columns));
    Assignment assignment;
    assignment.solve(rows, columns, [&](int row, int column) {
      const double saved = saving(edge + row, image + column);
      return saved < 0 ? -1 : most == 0 ? 0 : static_cast<Cost>(saved / most * kGainSteps);
    });
    return assignment.mapping();
  }

  template <class Pay>
  void change_edge(int edge, int image, Pay pay) const {
    const int rows = from_.edges.bundle_size(edge);
    const int columns = to_.edges.bundle_size(image);
    if (rows <= 1 && columns <= 1) {
      if (rows + columns < 2 || saving(edge, image) < 0) return rebuild(edges_, edge, image, pay);
      return static_cast<void>(substitute(edges_, edge, image, pay));
    }
    const Mapping places = match_bundles(edge, rows, image, columns);
    for (int row = 0; row < rows; ++row) {
      if (places[row] == kNone) rebuild(edges_, edge + row, kNone, pay);
      if (places[row] != kNone) substitute(edges_, edge + row, image + places[row], pay);
    }
    Mapping sources;
    invert(places, columns, sources);
    for (int column = 0; column < columns; ++column) {
      if (sources[column] == kNone) rebuild(edges_, kNone, image + column, pay);
    }
  }

  std::span<const double> values_;
  Folding plain_;
  const Folding& from_;
  const Folding& to_;
  ElementSlots nodes_;
  ElementSlots edges_;
};

}  // namespace ged
