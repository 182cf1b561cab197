#include "core/soft/branch_costs.hpp"

#include <cmath>
#include <utility>

namespace ged {
namespace {

// Savings are rounded to this many steps to choose between matchings, never to price one.
constexpr double kSavingSteps = 0x1p46;

void list_edges(std::span<const Branches::Run> star, std::vector<int>& runs) {
  runs.clear();
  for (int run = 0; run < count_of(star); ++run) runs.insert(runs.end(), star[run].count, run);
}

}  // namespace

Branches::Branches(const Graph& graph) : branch_of_(graph.node_count()) {
  struct Node {
    std::span<const Run> star;
    int label;
    int number;
  };
  std::vector<Node> nodes;
  nodes.reserve(graph.node_count());
  runs_.reserve(graph.arcs.size());  // the stars point into it
  std::vector<int> around;
  around.reserve(graph.max_degree);
  for (int node = 0; node < graph.node_count(); ++node) {
    poll();
    around.clear();
    for (const Arc& arc : graph.arcs_of(node)) around.push_back(arc.label);
    if (graph.edge_names.size() > 1) std::ranges::sort(around);
    const size_t first = runs_.size();
    for (const int label : around) {
      if (runs_.size() == first || runs_.back().label != label) runs_.push_back({label, 0});
      ++runs_.back().count;
    }
    nodes.push_back({std::span(runs_).subspan(first), graph.labels[node], node});
  }
  std::ranges::sort(nodes, [](const Node& x, const Node& y) {
    const auto order =
        std::lexicographical_compare_three_way(x.star.begin(), x.star.end(), y.star.begin(), y.star.end());
    return std::is_eq(order) ? x.label < y.label : std::is_lt(order);
  });

  stars_.reserve(nodes.size() + 1);
  branches_.reserve(nodes.size() + 1);
  sizes_.reserve(nodes.size());
  stars_.emplace_back();
  for (const Node& node : nodes) {
    if (!std::ranges::equal(node.star, stars_.back())) stars_.push_back(node.star);
    const int star = star_count() - 1;
    if (branches_.empty() || branches_.back().star != star || branches_.back().label != node.label) {
      branches_.push_back({node.label, star});
      sizes_.push_back(0);
    }
    ++sizes_.back();
    branch_of_[node.number] = count_of(branches_) - 1;
  }
  branches_.push_back({kNone, 0});
}

// Where no label has a cost of its own, equal labels are matched first, and the others are all alike.
template <class Edit>
void BranchCosts::count_edits(Star from, Star to, Edit edit) const {
  int deleted = 0;
  int inserted = 0;
  for (const auto& run : to) inserted += run.count;
  auto next = to.begin();
  for (const auto& run : from) {
    // Both dictionaries are sorted, so counterparts rise with the labels.
    const int counterpart = edge_slots_.counterpart(run.label);
    while (next != to.end() && next->label < counterpart) ++next;
    const int kept = next != to.end() && next->label == counterpart ? std::min(run.count, next->count) : 0;
    deleted += run.count - kept;
    inserted -= kept;
  }
  const Cost del = edge_slots_.del(0);
  const Cost ins = edge_slots_.ins(0);
  const Cost sub = relabelling_slot_;
  const int relabelled = values_[sub] <= values_[del] + values_[ins] ? std::min(deleted, inserted) : 0;
  edit(sub, relabelled);
  edit(del, deleted - relabelled);
  edit(ins, inserted - relabelled);
}

template <class Edit>
void BranchCosts::assign_edits(Star from, Star to, Edit edit) {
  double most = 0;
  for (const auto& x : from) {
    poll();
    for (const auto& y : to) most = std::max(most, edge_saving(x.label, y.label));
  }
  run_gains_.clear();
  for (const auto& x : from) {
    poll();
    for (const auto& y : to) {
      const double saving = edge_saving(x.label, y.label);
      run_gains_.push_back(saving <= 0 ? -Cost{saving < 0} : static_cast<Cost>(saving / most * kSavingSteps));
    }
  }
  list_edges(from, from_edges_);
  list_edges(to, to_edges_);
  assignment_.solve(count_of(from_edges_), count_of(to_edges_),
                    [&](int i, int k) { return run_gains_[from_edges_[i] * to.size() + to_edges_[k]]; });
  for (int i = 0; i < count_of(from_edges_); ++i) {
    const int label = from[from_edges_[i]].label;
    const int k = assignment_.mapping()[i];
    edit_edges(label, k == kNone ? kNone : to[std::exchange(to_edges_[k], kNone)].label, 1, edit);
  }
  for (const int run : to_edges_) {
    if (run != kNone) edit_edges(kNone, to[run].label, 1, edit);
  }
}

template <class Edit>
void BranchCosts::for_each_edit(Star from, Star to, Edit edit) {
  poll();
  if (from.empty() || to.empty()) {
    for (const auto& run : from) edit_edges(run.label, kNone, run.count, edit);
    for (const auto& run : to) edit_edges(kNone, run.label, run.count, edit);
  } else if (!folded_ && edge_slots_.is_constant()) {
    count_edits(from, to, edit);
  } else {
    assign_edits(from, to, edit);
  }
}

BranchCosts::BranchCosts(const Graph& row_graph, const Graph& column_graph, const CostVector& costs, bool reversed)
    : values_(costs.values()), relabelling_slot_(costs.edge_slots().sub), rows_(row_graph), columns_(column_graph) {
  if (row_graph.folding || column_graph.folding) {
    folded_.emplace(row_graph, column_graph, costs, reversed);
  } else {
    node_slots_.bind(costs.node_slots(), row_graph.node_names, column_graph.node_names, reversed);
    edge_slots_.bind(costs.edge_slots(), row_graph.edge_names, column_graph.edge_names, reversed);
  }
  of_stars_.reserve(rows_.star_count() * columns_.star_count());
  for (int from = 0; from < rows_.star_count(); ++from) {
    for (int to = 0; to < columns_.star_count(); ++to) {
      double cost = 0;
      for_each_edit(rows_.star(from), columns_.star(to),
                    [&](Cost slot, double amount) { cost += amount * values_[slot]; });
      of_stars_.push_back(cost / 2);
    }
  }
}

// A cheapest matching stays cheapest under a small change of the costs, unless it is tied.
void BranchCosts::pull_back_stars(std::span<const double> star_slopes, std::span<double> gradient) {
  constexpr double kNegligibleSlope = 1e-18;
  for (int from = 0; from < rows_.star_count(); ++from) {
    for (int to = 0; to < columns_.star_count(); ++to) {
      const double slope = star_slopes[from * columns_.star_count() + to] / 2;
      if (std::abs(slope) < kNegligibleSlope) continue;
      for_each_edit(rows_.star(from), columns_.star(to),
                    [&](Cost slot, double amount) { gradient[slot] += amount * slope; });
    }
  }
}

}  // namespace ged
