#pragma once

#include "core/cost/assignment.hpp"
#include "core/cost/problem.hpp"
#include "core/soft/folded_slots.hpp"

namespace ged {

// A graph's distinct branches, in an order that the numbering of its nodes does not affect. A branch is a node's
// label and its star: the labels of its edges. The last branch is the dummy, which has neither.
class Branches {
 public:
  struct Run {
    int label;
    int count;
    auto operator<=>(const Run&) const = default;  // NOLINT(modernize-use-nullptr): it means the implied "!= 0"
  };
  struct Branch {
    int label;
    int star;
  };

  explicit Branches(const Graph& graph);

  int dummy() const { return count_of(sizes_); }
  const Branch& operator[](int branch) const { return branches_[branch]; }
  int branch_of(int node) const { return node == kNone ? dummy() : branch_of_[node]; }
  // How many nodes have each branch but the dummy.
  std::span<const double> sizes() const { return sizes_; }

  int star_count() const { return count_of(stars_); }
  // Sorted by label.
  std::span<const Run> star(int number) const { return stars_[number]; }

 private:
  std::vector<Run> runs_;
  std::vector<std::span<const Run>> stars_;
  std::vector<Branch> branches_;
  std::vector<double> sizes_;
  std::vector<int> branch_of_;
};

// BRANCH's cost matrix in real numbers, with equal branches merged, and its derivative by the edit costs.
class BranchCosts {
 public:
  // Graphs that need it are folded. With `reversed`, costs are those of editing `column_graph` into `row_graph`.
  BranchCosts(const Graph& row_graph, const Graph& column_graph, const CostVector& costs, bool reversed);

  const Branches& rows() const { return rows_; }
  const Branches& columns() const { return columns_; }

  double operator()(int row, int column) const {
    double of_nodes = 0;
    edit_node(row, column, [&](Cost slot, double amount) { of_nodes += amount * values_[slot]; });
    return of_nodes + of_stars_[star_pair(row, column)];
  }

  // Given the derivative of some value by each entry, adds its derivative by each slot to `gradient`.
  template <class SlopeOf>
  void pull_back(SlopeOf slope_of, std::span<double> gradient) {
    std::vector<double> star_slopes(of_stars_.size());
    for (int row = 0; row <= rows_.dummy(); ++row) {
      poll();
      for (int column = 0; column <= columns_.dummy(); ++column) {
        const double slope = slope_of(row, column);
        edit_node(row, column, [&](Cost slot, double amount) { gradient[slot] += amount * slope; });
        star_slopes[star_pair(row, column)] += slope;
      }
    }
    pull_back_stars(star_slopes, gradient);
    gradient[CostVector::kFreeSlot] = 0;
  }

 private:
  using Star = std::span<const Branches::Run>;

  // These two call edit(slot, amount) for what they pay. The second takes labels, or kNone for one of them.
  template <class Edit>
  void edit_node(int row, int column, Edit edit) const {
    const int from = rows_[row].label;
    const int to = columns_[column].label;
    if (folded_) return folded_->edit_node(from, to, edit);
    if (from != kNone || to != kNone) edit(slot_for(node_slots_, from, to), 1);
  }
  template <class Edit>
  void edit_edges(int from, int to, int count, Edit edit) const {
    if (!folded_) return edit(slot_for(edge_slots_, from, to), count);
    folded_->edit_edge(from, to, [&](Cost slot, double amount) { edit(slot, count * amount); });
  }
  static Cost slot_for(const LabelCosts& slots, int from, int to) {
    return from == kNone ? slots.ins(to) : to == kNone ? slots.del(from) : slots.sub(from, to);
  }
  int star_pair(int row, int column) const {
    return rows_[row].star * columns_.star_count() + columns_[column].star;
  }
  double edge_saving(int from, int to) const {
    return edge_cost(from, kNone) + edge_cost(kNone, to) - edge_cost(from, to);
  }
  double edge_cost(int from, int to) const {
    double cost = 0;
    edit_edges(from, to, 1, [&](Cost slot, double amount) { cost += amount * values_[slot]; });
    return cost;
  }

  // These call edit(slot, amount) for the edits of a cheapest way from one star to the other.
  template <class Edit>
  void for_each_edit(Star from, Star to, Edit edit);
  template <class Edit>
  void count_edits(Star from, Star to, Edit edit) const;
  template <class Edit>
  void assign_edits(Star from, Star to, Edit edit);

  void pull_back_stars(std::span<const double> star_slopes, std::span<double> gradient);

  std::span<const double> values_;
  Cost relabelling_slot_;  // of edges whose labels have no cost of their own
  Branches rows_;
  Branches columns_;
  LabelCosts node_slots_;
  LabelCosts edge_slots_;
  std::optional<FoldedSlots> folded_;  // in place of those two
  std::vector<double> of_stars_;       // half the cost of each pair of stars

  Assignment assignment_;
  std::vector<int> from_edges_, to_edges_;  // for each edge, its run
  std::vector<Cost> run_gains_;
};

}  // namespace ged
