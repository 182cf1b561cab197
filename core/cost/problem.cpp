#include "core/cost/problem.hpp"

#include <utility>

#include "core/interrupt.hpp"

namespace ged {

void LabelCosts::bind(const EditCosts<Cost>& costs, const Dictionary& from, const Dictionary& to, bool reversed) {
  del_.assign(from.size(), reversed ? costs.ins : costs.del);
  ins_.assign(to.size(), reversed ? costs.del : costs.ins);
  counterpart_.assign(from.size(), kNone);
  for (int i = 0, k = 0; i < from.size() && k < to.size();) {
    poll();
    const int order = compare_names(from[i], to[k]);
    if (order == 0) counterpart_[i] = k;
    i += static_cast<int>(order <= 0);
    k += static_cast<int>(order >= 0);
  }
  overrides_.clear();
  default_sub_ = costs.sub;
  most_saving_ = costs.del + costs.ins;
  least_saving_ = most_relabelling_saving_ = most_saving_ - costs.sub;
  constant_ = true;
  if (!costs.labels.empty()) apply_table(costs, from, to, reversed);
}

void LabelCosts::apply_table(const EditCosts<Cost>& costs, const Dictionary& from, const Dictionary& to,
                             bool reversed) {
  Cost least_sub = costs.sub;
  Cost most_sub = costs.sub;
  for (int i = 0; i < from.size(); ++i) {
    const auto entry = costs.labels.find(from[i]);
    if (entry == costs.labels.end()) continue;
    del_[i] = (reversed ? entry->second.ins : entry->second.del).value_or(del_[i]);
    for (const auto& [name, sub] : entry->second.sub) {
      poll();
      const int k = to.find(name);
      if (k == kNone) continue;
      overrides_.push_back({{i, k}, sub});
      least_sub = std::min(least_sub, sub);
      most_sub = std::max(most_sub, sub);
    }
  }
  for (int k = 0; k < to.size(); ++k) {
    const auto entry = costs.labels.find(to[k]);
    if (entry != costs.labels.end()) ins_[k] = (reversed ? entry->second.del : entry->second.ins).value_or(ins_[k]);
  }
  if (del_.empty() || ins_.empty()) return;
  const auto [least_del, most_del] = std::ranges::minmax(del_);
  const auto [least_ins, most_ins] = std::ranges::minmax(ins_);
  most_saving_ = most_del + most_ins;
  most_relabelling_saving_ = most_saving_ - least_sub;
  least_saving_ = least_del + least_ins - most_sub;
  constant_ = least_saving_ == most_relabelling_saving_;
}

Cost LabelCosts::overridden_sub(int from, int to) const {
  const std::pair labels{from, to};
  const auto found = std::ranges::lower_bound(overrides_, labels, {}, &Override::labels);
  return found != overrides_.end() && found->labels == labels ? found->sub : default_sub_;
}

void Problem::bind(const Graph& row_graph, const Graph& column_graph, const CostModel& costs, bool reversed) {
  rows = &row_graph;
  columns = &column_graph;
  nodes.bind(costs.nodes(), rows->node_names, columns->node_names, reversed);
  edges.bind(costs.edges(), rows->edge_names, columns->edge_names, reversed);
  if (costs.is_uniform()) {
    rebuild_cost = rows->node_count() + rows->edge_count() + columns->node_count() + columns->edge_count();
    return;
  }
  rebuild_cost = 0;
  for (const int label : rows->labels) rebuild_cost += nodes.del(label);
  for (const int label : columns->labels) rebuild_cost += nodes.ins(label);
  for (const Edge& edge : rows->edges) rebuild_cost += edges.del(edge.label);
  for (const Edge& edge : columns->edges) rebuild_cost += edges.ins(edge.label);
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
  Cost gain = 0;
  for (int row = 0; row < rows->node_count(); ++row) {
    if (mapping[row] != kNone) gain += node_gain(row, mapping[row]);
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

Cost rebuild_cost(const Graph& a, const Graph& b, const CostModel& costs) {
  Problem problem;
  problem.bind(a, b, costs);
  return problem.rebuild_cost;
}

void invert(const Mapping& mapping, int size, Mapping& inverse) {
  inverse.assign(size, kNone);
  for (int node = 0; node < count_of(mapping); ++node) {
    if (mapping[node] != kNone) inverse[mapping[node]] = node;
  }
}

}  // namespace ged
