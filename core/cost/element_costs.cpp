#include "core/cost/element_costs.hpp"

#include <cmath>

#include "core/cost/assignment.hpp"
#include "core/error.hpp"

namespace ged {

void ElementWeights::bind(const TypeWeights& weights, const Elements& elements) {
  contexts_ = elements.contexts;
  weights_.clear();
  for (size_t first = 0; first < elements.types.size(); first += contexts_) {
    for (size_t context = 0; context < contexts_; ++context)
      weights_.push_back(weights[context][elements.types[first + context]]);
  }
}

void ElementCosts::bind(const EditCosts<Cost>& costs, std::span<const double> weights, const TypeWeights& types,
                        const Elements& from, const Elements& to, bool reversed) {
  labels_.bind(costs, from.label_names, to.label_names, reversed);
  from_types_.bind(types, from);
  to_types_.bind(types, to);
  weights_ = weights;
  from_ = &from;
  to_ = &to;
}

// Sums, products and square roots are rounded alike on every processor.
Cost ElementCosts::sub(int element, int image) const {
  Cost of_labels = labels_.sub(from_->labels[element], to_->labels[image]);
  for (size_t context = 0; context < from_->contexts; ++context) {
    const bool differs = from_->types_of(element)[context] != to_->types_of(image)[context];
    of_labels += differs ? from_types_.of(element)[context] + to_types_.of(image)[context] : 0;
  }
  if (weights_.empty()) return of_labels;
  double squares = 0;
  double others = 0;
  for_each_difference(
      *from_, element, *to_, image,
      [&](int name, double difference) {
        squares += (weights_[name] * difference) * (weights_[name] * difference);
      },
      [&](int name) { others += weights_[name]; });
  const double rounded_up = std::min(std::sqrt(squares) + others + 0.5, static_cast<double>(kDearestSubstitution));
  return std::min(of_labels + static_cast<Cost>(rounded_up), kDearestSubstitution);
}

void check_priced(Cost substitution) {
  if (substitution < kDearestSubstitution) return;
  throw Error(ErrorKind::limit_exceeded,
              "the attributes of two nodes are too far apart to add up beside the other costs",
              "Lower their weights.");
}

void PairOfElements::bind(const Folding& from, const Folding& to, const CostModel& costs, bool reversed) {
  nodes.bind(costs.nodes(), costs.node_weights(), costs.node_types(), from.nodes, to.nodes, reversed);
  edges.bind(costs.edges(), costs.edge_weights(), costs.edge_types(), from.edges, to.edges, reversed);
  edges_can_match = from.directed == to.directed;
}

Mapping PairOfElements::match_bundles(int edge, int image) const {
  const int rows = edges.bundle_size(edge);
  const int columns = edges.image_bundle_size(image);
  if (rows == 1 && columns <= 1) return {columns == 1 && saving(edge, image) >= 0 ? 0 : kNone};
  Assignment assignment;
  // Among equally cheap ways, the one that keeps the most labels.
  assignment.solve(rows, columns, [&](int row, int column) {
    const Cost saved = saving(edge + row, image + column);
    return saved < 0 ? -1 : saved * (rows + 1) + static_cast<int>(edges.have_one_label(edge + row, image + column));
  });
  return assignment.mapping();
}

Cost PairOfElements::edge_change(int edge, int image) const {
  const int rows = edges.bundle_size(edge);
  const int columns = edges.image_bundle_size(image);
  Cost cost = 0;
  for (int row = 0; row < rows; ++row) cost += edges.del(edge + row);
  for (int column = 0; column < columns; ++column) cost += edges.ins(image + column);
  if (rows * columns <= 1) return rows * columns == 0 ? cost : cost - std::max<Cost>(0, saving(edge, image));
  return cost -
         Assignment().solve(rows, columns, [&](int row, int column) { return saving(edge + row, image + column); });
}

Cost FoldedCosts::change(Folding::Parts from, Folding::Parts to) const {
  const ElementCosts& nodes = costs_->nodes;
  const Cost first = !of_nodes_         ? costs_->edge_change(from[0], to[0])
                     : from[0] == kNone ? nodes.ins(to[0])
                     : to[0] == kNone   ? nodes.del(from[0])
                                        : nodes.sub(from[0], to[0]);
  return first + costs_->edge_change(from[1], to[1]);
}

}  // namespace ged
