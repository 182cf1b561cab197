#include "chemistry/transform/cheap_mappings.hpp"

#include <algorithm>
#include <numeric>

#include "core/search/solver.hpp"

namespace ged {
namespace {

// In nodes looked at, which is some tens of milliseconds.
constexpr int64_t kWork = 4'000'000;
// A visit takes about as long as this many bounds.
constexpr int kBoundsPerVisit = 8;

// The label of `to` that has the text of each label of `from`, or kNone.
std::vector<int> counterparts(const Dictionary& from, const Dictionary& to) {
  std::vector<int> labels(from.size());
  for (int label = 0; label < from.size(); ++label) labels[label] = to.find(from[label]);
  return labels;
}

// Breadth first from the rarest atom of each part, so that most nodes have a neighbour that is placed already.
std::vector<int> connected_order(const Graph& graph) {
  std::vector<int> starts(graph.node_count());
  std::iota(starts.begin(), starts.end(), 0);
  std::vector<int> counts(graph.node_names.size());
  for (const int label : graph.labels) ++counts[label];
  std::ranges::stable_sort(starts, {},
                           [&](int node) { return std::pair(counts[graph.labels[node]], -graph.degree(node)); });
  std::vector<int> order;
  std::vector<bool> is_listed(starts.size());
  const auto list = [&](int node) {
    if (!is_listed[node]) order.push_back(node);
    is_listed[node] = true;
  };
  size_t next = 0;
  for (const int start : starts) {
    for (list(start); next < order.size(); ++next) {
      for (const Arc& arc : graph.arcs_of(order[next])) list(arc.to);
    }
  }
  return order;
}

// The solver stops at one cheapest mapping, so this is a plain depth-first search that keeps ties.
class TieSearch {
 public:
  TieSearch(const Graph& a, const Graph& b, const std::function<void(const Mapping&, int)>& visit)
      : a_(a),
        b_(b),
        visit_(visit),
        node_labels_(counterparts(a.node_names, b.node_names)),
        edge_labels_(counterparts(a.edge_names, b.edge_names)),
        order_(connected_order(a)),
        image_(a.node_count(), kOpen),
        source_(b.node_count(), kOpen) {}

  void run(const Mapping& guide, int limit) {
    guide_ = guide;
    limit_ = limit;
    extend(0, 0);
  }

 private:
  static constexpr int kOpen = -2;

  // Of the node, and of its edges to the nodes that are placed.
  int cost_of_placing(int node, int image) const {
    int cost = static_cast<int>(image == kNone || node_labels_[a_.labels[node]] != b_.labels[image]);
    for (const Arc& arc : a_.arcs_of(node)) {
      if (image_[arc.to] == kOpen) continue;
      const int other = image == kNone || image_[arc.to] == kNone ? kNone : b_.edge_between(image, image_[arc.to]);
      cost += static_cast<int>(other == kNone || other != edge_labels_[arc.label]);
    }
    if (image == kNone) return cost;
    for (const Arc& arc : b_.arcs_of(image))
      cost += static_cast<int>(source_[arc.to] != kOpen && a_.edge_between(node, source_[arc.to]) == kNone);
    return cost;
  }

  static int open_degree(const Graph& graph, const Mapping& partners, int node) {
    return node == kNone ? 0 : static_cast<int>(std::ranges::count(graph.arcs_of(node), kOpen, [&](const Arc& arc) {
      return partners[arc.to];
    }));
  }

  // Open nodes can pair off only by label, the edges among them only with each other, and the edges from a placed
  // node only with those from its image. Once every node of `a` is placed, this is the true cost of the rest.
  int bound_of_rest() {
    work_left_ -= a_.node_count() + b_.node_count();
    spare_.assign(b_.node_names.size(), 0);
    std::array<int, 2> nodes{};
    std::array<int, 2> inner_ends{};
    for (int node = 0; node < b_.node_count(); ++node) {
      if (source_[node] != kOpen) continue;
      ++spare_[b_.labels[node]];
      ++nodes[1];
      inner_ends[1] += open_degree(b_, source_, node);
    }
    int bound = 0;
    for (int node = 0; node < a_.node_count(); ++node) {
      if (image_[node] != kOpen) {
        bound += std::abs(open_degree(a_, image_, node) - open_degree(b_, source_, image_[node]));
        continue;
      }
      const int label = node_labels_[a_.labels[node]];
      bound -= static_cast<int>(label != kNone && spare_[label]-- > 0);
      ++nodes[0];
      inner_ends[0] += open_degree(a_, image_, node);
    }
    return bound + std::max(nodes[0], nodes[1]) + std::abs(inner_ends[0] - inner_ends[1]) / 2;
  }

  void extend(int depth, int cost) {
    const int rest = bound_of_rest();
    if (cost + rest > limit_) return;
    if (depth == a_.node_count()) {
      limit_ = cost + rest;
      work_left_ -= int64_t{kBoundsPerVisit} * (a_.node_count() + b_.node_count());
      return visit_(image_, limit_);
    }
    const int node = order_[depth];
    const auto try_image = [&](int image) {
      if (work_left_ <= 0 || (image != kNone && source_[image] != kOpen)) return;
      const int with_node = cost + cost_of_placing(node, image);
      if (with_node > limit_) return;
      image_[node] = image;
      if (image != kNone) source_[image] = node;
      extend(depth + 1, with_node);
      image_[node] = kOpen;
      if (image != kNone) source_[image] = kOpen;
    };
    try_image(guide_[node]);
    for (int image = kNone; image < b_.node_count(); ++image) {
      if (image != guide_[node]) try_image(image);
    }
  }

  const Graph& a_;
  const Graph& b_;
  const std::function<void(const Mapping&, int)>& visit_;
  std::vector<int> node_labels_;
  std::vector<int> edge_labels_;
  std::vector<int> order_;
  Mapping guide_;
  Mapping image_;
  Mapping source_;
  std::vector<int> spare_;
  int limit_ = 0;
  int64_t work_left_ = kWork;
};

}  // namespace

void for_each_cheap_mapping(const Graph& a, const Graph& b, const std::function<void(const Mapping&, int)>& visit) {
  static const CostModel unit_costs{RealCosts{}};
  static Solver solver;
  PreparedGraph rows(a);
  PreparedGraph columns(b);
  const Solution& solution = solver.approximate(rows, columns, unit_costs, /*effort=*/1);
  const int cost = static_cast<int>(unit_costs.to_distance(solution.upper));
  visit(solution.mapping, cost);
  TieSearch(a, b, visit).run(solution.mapping, cost);
}

}  // namespace ged
