#include "core/cost/problem.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/cost/element_costs.hpp"
#include "core/interrupt.hpp"

namespace ged {

namespace {

// Filling a larger table would take longer than most searches spend on its entries.
constexpr int64_t kMostTabulatedPairs = 1 << 18;

}  // namespace

void LabelCosts::find_counterparts(const Dictionary& from, const Dictionary& to) {
  counterpart_.assign(from.size(), kNone);
  for (int i = 0, k = 0; i < from.size() && k < to.size();) {
    poll();
    const int order = compare_names(from[i], to[k]);
    if (order == 0) counterpart_[i] = k;
    i += static_cast<int>(order <= 0);
    k += static_cast<int>(order >= 0);
  }
}

void LabelCosts::bind(const EditCosts<Cost>& costs, const Dictionary& from, const Dictionary& to, bool reversed) {
  del_.assign(from.size(), reversed ? costs.ins : costs.del);
  ins_.assign(to.size(), reversed ? costs.del : costs.ins);
  find_counterparts(from, to);
  overrides_.clear();
  folded_ = nullptr;
  folded_subs_.clear();
  default_sub_ = costs.sub;
  most_saving_ = costs.del + costs.ins;
  least_saving_ = most_relabelling_saving_ = most_saving_ - costs.sub;
  constant_ = true;
  if (!costs.labels.empty()) apply_table(costs, from, to, reversed);
  has_one_sub_ = overrides_.empty();
}

void LabelCosts::bind(const FoldedCosts& costs, const Dictionary& from, const Dictionary& to, Cost plain_sub) {
  del_.resize(from.size());
  ins_.resize(to.size());
  for (int label = 0; label < from.size(); ++label) del_[label] = costs.del(label);
  for (int label = 0; label < to.size(); ++label) ins_[label] = costs.ins(label);
  find_counterparts(from, to);
  overrides_.clear();
  default_sub_ = plain_sub;
  folded_ = &costs;
  folded_subs_.clear();
  has_one_sub_ = false;
  constant_ = del_.empty() || ins_.empty();
  if (constant_) {
    least_saving_ = most_saving_ = most_relabelling_saving_ = 0;
  } else if (int64_t{from.size()} * to.size() <= kMostTabulatedPairs) {
    for (int label = 0; label < from.size(); ++label) {
      poll();
      for (int other = 0; other < to.size(); ++other)
        folded_subs_.push_back(counterpart_[label] == other ? 0 : costs.sub(label, other));
    }
    find_folded_limits();
  } else {
    most_saving_ = most_relabelling_saving_ = std::ranges::max(del_) + std::ranges::max(ins_);
    least_saving_ = -kDearestSubstitution;
  }
}

void LabelCosts::find_folded_limits() {
  least_saving_ = kInfiniteCost;
  most_relabelling_saving_ = -kInfiniteCost;
  most_saving_ = 0;
  Cost least_keeping_saving = kInfiniteCost;
  for (int from = 0; from < count_of(del_); ++from) {
    poll();
    for (int to = 0; to < count_of(ins_); ++to) {
      const bool is_kept = counterpart_[from] == to;
      const Cost saved = del_[from] + ins_[to] - folded_subs_[from * ins_.size() + to];
      least_saving_ = std::min(least_saving_, saved);
      most_saving_ = std::max(most_saving_, saved);
      if (is_kept) least_keeping_saving = std::min(least_keeping_saving, saved);
      if (!is_kept) most_relabelling_saving_ = std::max(most_relabelling_saving_, saved);
    }
  }
  most_relabelling_saving_ = std::max(most_relabelling_saving_, least_saving_);
  constant_ = least_saving_ == most_relabelling_saving_ && least_keeping_saving >= most_saving_;
}

Cost LabelCosts::common_step(Cost step) const {
  if (folded_subs_.size() != del_.size() * ins_.size()) return 1;
  for (auto sub = folded_subs_.begin(); sub != folded_subs_.end() && step > 1; ++sub) {
    if (*sub % step != 0) step = std::gcd(step, *sub);
  }
  return step;
}

void LabelCosts::apply_table(const EditCosts<Cost>& costs, const Dictionary& from, const Dictionary& to,
                             bool reversed) {
  for (int i = 0; i < from.size(); ++i) {
    const auto entry = costs.labels.find(from[i]);
    if (entry == costs.labels.end()) continue;
    del_[i] = (reversed ? entry->second.ins : entry->second.del).value_or(del_[i]);
    for (const auto& [name, sub] : entry->second.sub) {
      poll();
      const int k = to.find(name);
      if (k == kNone) continue;
      overrides_.push_back({{i, k}, sub});
    }
  }
  for (int k = 0; k < to.size(); ++k) {
    const auto entry = costs.labels.find(to[k]);
    if (entry != costs.labels.end()) ins_[k] = (reversed ? entry->second.del : entry->second.ins).value_or(ins_[k]);
  }
  find_limits();
}

void LabelCosts::find_limits() {
  if (del_.empty() || ins_.empty()) return;
  Cost least_sub = default_sub_;
  Cost most_sub = default_sub_;
  for (const Override& given : overrides_) {
    least_sub = std::min(least_sub, given.sub);
    most_sub = std::max(most_sub, given.sub);
  }
  const auto [least_del, most_del] = std::ranges::minmax(del_);
  const auto [least_ins, most_ins] = std::ranges::minmax(ins_);
  most_saving_ = most_del + most_ins;
  most_relabelling_saving_ = most_saving_ - least_sub;
  least_saving_ = least_del + least_ins - most_sub;
  constant_ = least_saving_ == most_relabelling_saving_;
}

void LabelCosts::list_rebuilding_costs(std::vector<Cost>& costs) const {
  costs.insert(costs.end(), del_.begin(), del_.end());
  costs.insert(costs.end(), ins_.begin(), ins_.end());
}

void LabelCosts::list_substitutions(std::vector<Cost>& costs) const {
  if (folded_ != nullptr) {
    costs.insert(costs.end(), folded_subs_.begin(), folded_subs_.end());
  } else if (!del_.empty() && !ins_.empty()) {
    costs.push_back(default_sub_);
    for (const Override& given : overrides_) costs.push_back(given.sub);
  }
}

void LabelCosts::keep_part(const CostPart& part) {
  const auto keep = [&](Cost& cost) { cost = part(cost); };
  for (std::vector<Cost>* costs : {&del_, &ins_, &folded_subs_}) std::ranges::for_each(*costs, keep);
  for (Override& given : overrides_) keep(given.sub);
  keep(default_sub_);
  least_saving_ = most_saving_ = most_relabelling_saving_ = 0;
  if (folded_ == nullptr) {
    find_limits();
  } else if (!folded_subs_.empty()) {
    find_folded_limits();
  }
}

Cost LabelCosts::own_sub(int from, int to) const {
  if (folded_ != nullptr)
    return folded_subs_.empty() ? folded_->sub(from, to) : folded_subs_[from * ins_.size() + to];
  const std::pair labels{from, to};
  const auto found = std::ranges::lower_bound(overrides_, labels, {}, &Override::labels);
  return found != overrides_.end() && found->labels == labels ? found->sub : default_sub_;
}

struct Problem::FoldedBinding {
  Folding plain;  // if only one of the graphs is folded, stands for the other
  PairOfElements elements;
  FoldedCosts nodes;
  FoldedCosts edges;
};

void Problem::bind_folded(bool reversed) {
  if (folded_.use_count() != 1) folded_ = std::make_shared<FoldedBinding>();
  const Folding& from = folding_of(*rows, folded_->plain);
  const Folding& to = folding_of(*columns, folded_->plain);
  folded_->elements.bind(from, to, *costs, reversed);
  folded_->nodes = FoldedCosts::of_nodes(folded_->elements, from, to);
  folded_->edges = FoldedCosts::of_edges(folded_->elements, from, to);
  // Labels that stand only for themselves need no table, which would grow with the square of their number.
  const auto has_loop = [](Folding::Parts parts) { return parts[1] != kNone; };
  if (costs->attributes().empty() && std::ranges::none_of(from.node_parts, has_loop) &&
      std::ranges::none_of(to.node_parts, has_loop)) {
    nodes.bind(costs->nodes(), rows->node_names, columns->node_names, reversed);
  } else {
    nodes.bind(folded_->nodes, rows->node_names, columns->node_names, costs->nodes().sub);
    step = nodes.common_step(step);
  }
  edges.bind(folded_->edges, rows->edge_names, columns->edge_names, costs->edges().sub);
  prices_attributes = costs->attributes().has_attributes();
  step = edges.common_step(step);
}

void Problem::bind(const Graph& row_graph, const Graph& column_graph, const CostModel& model, bool reversed) {
  rows = &row_graph;
  columns = &column_graph;
  costs = &model;
  step = model.label_step();
  prices_attributes = false;
  if (rows->folding || columns->folding) {
    bind_folded(reversed);
  } else {
    nodes.bind(model.nodes(), rows->node_names, columns->node_names, reversed);
    edges.bind(model.edges(), rows->edge_names, columns->edge_names, reversed);
    if (model.is_uniform()) {
      rebuild_cost = rows->node_count() + rows->edge_count() + columns->node_count() + columns->edge_count();
      return;
    }
  }
  add_up_rebuild_cost();
}

void Problem::add_up_rebuild_cost() {
  rebuild_cost = 0;
  for (const int label : rows->labels) rebuild_cost += nodes.del(label);
  for (const int label : columns->labels) rebuild_cost += nodes.ins(label);
  for (const Edge& edge : rows->edges) rebuild_cost += edges.del(edge.label);
  for (const Edge& edge : columns->edges) rebuild_cost += edges.ins(edge.label);
}

void Problem::list_costs(std::vector<Cost>& listed) const {
  listed.clear();
  if (!nodes.is_listed() || !edges.is_listed()) return;
  nodes.list_rebuilding_costs(listed);
  edges.list_rebuilding_costs(listed);
  const Cost dearest = listed.empty() ? 0 : std::ranges::max(listed);
  // Those of attributes take any value.
  if (!prices_attributes) {
    nodes.list_substitutions(listed);
    edges.list_substitutions(listed);
  }
  std::erase_if(listed, [&](Cost cost) { return cost == 0 || cost > dearest; });
  std::ranges::sort(listed);
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
}

Problem Problem::part_between(Cost floor, Cost ceiling) const {
  const CostPart between = [&](Cost cost) { return std::clamp(cost, floor, ceiling) - floor; };
  return part_of_costs(between, between);
}

Problem Problem::part_of_costs(const CostPart& of_nodes, const CostPart& of_edges) const {
  Problem part = *this;
  part.nodes.keep_part(of_nodes);
  part.edges.keep_part(of_edges);
  std::vector<Cost> all;
  for (const LabelCosts* of_kind : {&part.nodes, &part.edges}) {
    of_kind->list_rebuilding_costs(all);
    of_kind->list_substitutions(all);
  }
  part.step = std::max<Cost>(1, std::reduce(all.begin(), all.end(), Cost{0}, std::gcd<Cost, Cost>));
  part.add_up_rebuild_cost();
  return part;
}

Cost Problem::gain_around(const Mapping& mapping, int row, int column) const {
  Cost gain = 0;
  for (const Arc& arc : rows->arcs_of(row)) {
    const int label = columns->edge_between(column, mapping[arc.to]);
    if (label != kNone) gain += edge_gain(arc.label, label);
  }
  return gain;
}

Cost Problem::cost_of(const Mapping& mapping) const {
  if (!rows->is_simple() || !columns->is_simple())
    throw std::logic_error("a graph was searched before it was folded");
  Cost gain = 0;
  for (int row = 0; row < rows->node_count(); ++row) {
    if (mapping[row] == kNone) continue;
    if (prices_attributes) check_priced(nodes.sub(rows->labels[row], columns->labels[mapping[row]]));
    gain += node_gain(row, mapping[row]);
  }
  for (const Edge& edge : rows->edges) {
    poll();
    if (mapping[edge.low] == kNone) continue;
    const int label = columns->edge_between(mapping[edge.low], mapping[edge.high]);
    if (label != kNone) gain += edge_gain(edge.label, label);
  }
  return rebuild_cost - gain;
}

void Problem::drop_losing_pairs(Mapping& mapping) const {
  for (bool dropped = nodes.least_saving() < 0; std::exchange(dropped, false);) {
    for (int row = 0; row < rows->node_count(); ++row) {
      poll();
      const int column = mapping[row];
      if (column == kNone || node_gain(row, column) >= 0) continue;
      if (node_gain(row, column) + gain_around(mapping, row, column) < 0) {
        mapping[row] = kNone;
        dropped = true;
      }
    }
  }
}

void invert(const Mapping& mapping, int size, Mapping& inverse) {
  inverse.assign(size, kNone);
  for (int node = 0; node < count_of(mapping); ++node) {
    if (mapping[node] != kNone) inverse[mapping[node]] = node;
  }
}

}  // namespace ged
