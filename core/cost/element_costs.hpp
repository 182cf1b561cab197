#pragma once

#include <numeric>

#include "core/cost/problem.hpp"

namespace ged {

// The weights of the types of one graph's nodes or edges.
class ElementWeights {
 public:
  void bind(const TypeWeights& weights, const Elements& elements);

  std::span<const Cost> of(int element) const { return {weights_.data() + element * contexts_, contexts_}; }
  Cost total_of(int element) const { return std::reduce(of(element).begin(), of(element).end()); }

 private:
  std::vector<Cost> weights_;  // as Elements::types
  size_t contexts_ = 0;
};

// A cost model resolved against the nodes of two graphs as they were given, or against their edges.
class ElementCosts {
 public:
  void bind(const EditCosts<Cost>& costs, std::span<const double> weights, const TypeWeights& types,
            const Elements& from, const Elements& to, bool reversed);

  Cost del(int element) const { return labels_.del(from_->labels[element]) + from_types_.total_of(element); }
  Cost ins(int image) const { return labels_.ins(to_->labels[image]) + to_types_.total_of(image); }
  // At most kDearestSubstitution.
  Cost sub(int element, int image) const;
  int bundle_size(int element) const { return from_->bundle_size(element); }
  int image_bundle_size(int image) const { return to_->bundle_size(image); }
  bool have_one_label(int element, int image) const {
    return labels_.counterpart(from_->labels[element]) == to_->labels[image];
  }

 private:
  LabelCosts labels_;
  ElementWeights from_types_, to_types_;
  std::span<const double> weights_;
  const Elements* from_ = nullptr;
  const Elements* to_ = nullptr;
};

// Raises if a substitution that a path makes is too dear to be priced.
void check_priced(Cost substitution);

// The cost of every single edit between two graphs.
struct PairOfElements {
  ElementCosts nodes;
  ElementCosts edges;
  bool edges_can_match = true;  // an arc never becomes an undirected edge

  void bind(const Folding& from, const Folding& to, const CostModel& costs, bool reversed);
  // These take bundles of parallel edges, by their first edges. Either may be kNone. An edge that costs more to
  // relabel than to delete and insert is not kept.
  Cost edge_change(int edge, int image) const;
  // The cheapest way: for each edge of the first, its place in the second, or kNone.
  Mapping match_bundles(int edge, int image) const;

 private:
  Cost saving(int edge, int image) const {
    return edges_can_match ? edges.del(edge) + edges.ins(image) - edges.sub(edge, image) : -1;
  }
};

// The costs of the node labels of two folded graphs, or of their edge labels: the sums over their parts.
class FoldedCosts {
 public:
  FoldedCosts() = default;
  static FoldedCosts of_nodes(const PairOfElements& costs, const Folding& from, const Folding& to) {
    return {costs, from.node_parts, to.node_parts, true};
  }
  static FoldedCosts of_edges(const PairOfElements& costs, const Folding& from, const Folding& to) {
    return {costs, from.edge_parts, to.edge_parts, false};
  }

  Cost del(int label) const { return change(from_[label], {kNone, kNone}); }
  Cost ins(int label) const { return change({kNone, kNone}, to_[label]); }
  Cost sub(int from, int to) const { return change(from_[from], to_[to]); }

 private:
  using Parts = std::span<const Folding::Parts>;

  FoldedCosts(const PairOfElements& costs, Parts from, Parts to, bool of_nodes)
      : costs_(&costs), from_(from), to_(to), of_nodes_(of_nodes) {}
  Cost change(Folding::Parts from, Folding::Parts to) const;

  const PairOfElements* costs_ = nullptr;
  Parts from_, to_;
  bool of_nodes_ = false;
};

}  // namespace ged
