#pragma once

#include <algorithm>
#include <functional>

#include "core/cost/cost_model.hpp"
#include "core/graph/graph.hpp"

namespace ged {

// Most labels differ in their first byte, which spares the call to memcmp.
inline int compare_names(std::string_view a, std::string_view b) {
  if (!a.empty() && !b.empty()) {
    const int first = static_cast<unsigned char>(a[0]) - static_cast<unsigned char>(b[0]);
    if (first != 0 || a.size() + b.size() == 2) return first;
  }
  return a.compare(b);
}

class FoldedCosts;

// Gives the part of a cost that is to be kept.
using CostPart = std::function<Cost(Cost)>;

// A cost model resolved against the labels of two graphs, for nodes or for edges.
class LabelCosts {
 public:
  void bind(const EditCosts<Cost>& costs, const Dictionary& from, const Dictionary& to, bool reversed);
  // For the labels of folded graphs. `costs` must last, and `plain_sub` becomes default_sub().
  void bind(const FoldedCosts& costs, const Dictionary& from, const Dictionary& to, Cost plain_sub);

  Cost del(int from) const { return del_[from]; }
  Cost ins(int to) const { return ins_[to]; }
  // The same label's number in the other graph, or kNone.
  int counterpart(int from) const { return counterpart_[from]; }
  Cost sub(int from, int to) const {
    if (counterpart_[from] == to) return 0;
    return has_one_sub_ ? default_sub_ : own_sub(from, to);
  }
  Cost default_sub() const { return default_sub_; }
  // What matching two items saves over deleting one and inserting the other.
  Cost saving(int from, int to) const { return del_[from] + ins_[to] - sub(from, to); }

  // The cheapest deletion and insertion; 0 for a graph without labels.
  std::pair<Cost, Cost> cheapest() const {
    return {del_.empty() ? 0 : std::ranges::min(del_), ins_.empty() ? 0 : std::ranges::min(ins_)};
  }

  // Limits on saving(): over all pairs of labels, and over pairs of different labels.
  Cost least_saving() const { return least_saving_; }
  Cost most_saving() const { return most_saving_; }
  Cost most_relabelling_saving() const { return most_relabelling_saving_; }
  // Whether saving() depends only on whether the labels are equal.
  bool is_constant() const { return constant_; }
  // For folded graphs: the greatest divisor of `step` that is known to divide every saving.
  Cost common_step(Cost step) const;

  // False if there are too many substitutions to list or to change.
  bool is_listed() const { return folded_ == nullptr || folded_subs_.size() == del_.size() * ins_.size(); }
  void list_rebuilding_costs(std::vector<Cost>& costs) const;
  void list_substitutions(std::vector<Cost>& costs) const;
  void keep_part(const CostPart& part);

 private:
  struct Override {
    std::pair<int, int> labels;
    Cost sub;
  };
  void apply_table(const EditCosts<Cost>& costs, const Dictionary& from, const Dictionary& to, bool reversed);
  void find_counterparts(const Dictionary& from, const Dictionary& to);
  void find_limits();
  void find_folded_limits();
  Cost own_sub(int from, int to) const;

  std::vector<Cost> del_, ins_;
  std::vector<int> counterpart_;
  std::vector<Override> overrides_;  // sorted
  const FoldedCosts* folded_ = nullptr;
  std::vector<Cost> folded_subs_;  // [from][to], unless there are too many
  bool has_one_sub_ = true;
  Cost default_sub_ = 0;
  Cost least_saving_ = 0;
  Cost most_saving_ = 0;
  Cost most_relabelling_saving_ = 0;
  bool constant_ = true;
};

// Two graphs and their costs. Searches map the nodes of `rows` to those of `columns`, and maximise the gain:
// what a mapping saves over deleting one graph and inserting the other.
//
// Graphs that need folding must be folded for the costs' attributes before they are searched. Bound as they were
// given, they count as undirected multigraphs without attributes or contexts: that leaves bounds that count labels
// and degrees valid, and rebuild_cost right but for the weights of contexts.
struct Problem {
  const Graph* rows = nullptr;
  const Graph* columns = nullptr;
  const CostModel* costs = nullptr;
  LabelCosts nodes;
  LabelCosts edges;
  Cost rebuild_cost = 0;
  Cost step = 1;  // every gain is a multiple of it
  bool prices_attributes = false;

  // With `reversed`, costs are those of editing `column_graph` into `row_graph`.
  void bind(const Graph& row_graph, const Graph& column_graph, const CostModel& model, bool reversed = false);

  // The distinct costs above 0 and up to the dearest deletion or insertion, rising; a dearer substitution adds
  // nothing to the range of the gains. Empty if part_between() cannot be used.
  void list_costs(std::vector<Cost>& listed) const;
  // The same graphs, with only that part of each cost which lies between the two.
  Problem part_between(Cost floor, Cost ceiling) const;
  Problem part_of_costs(const CostPart& of_nodes, const CostPart& of_edges) const;

  Cost node_gain(int row, int column) const { return nodes.saving(rows->labels[row], columns->labels[column]); }
  // Never negative: an edge too dear to relabel is deleted and inserted.
  Cost edge_gain(int row_label, int column_label) const {
    return std::max<Cost>(0, edges.saving(row_label, column_label));
  }
  // The gain of the edges at `row`, were it mapped to `column`.
  Cost gain_around(const Mapping& mapping, int row, int column) const;

  // For graphs that are ready to be searched; path_cost() takes them as they were given.
  Cost cost_of(const Mapping& mapping) const;
  // Unmaps each node that is cheaper to delete and insert, with its edges, than to relabel.
  void drop_losing_pairs(Mapping& mapping) const;

 private:
  struct FoldedBinding;
  void bind_folded(bool reversed);
  void add_up_rebuild_cost();

  std::shared_ptr<FoldedBinding> folded_;
};

// For each of `size` nodes, the node that `mapping` sends to it.
void invert(const Mapping& mapping, int size, Mapping& inverse);

}  // namespace ged
