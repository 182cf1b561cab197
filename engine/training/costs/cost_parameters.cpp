#include "engine/training/costs/cost_parameters.hpp"

namespace ged {
namespace {

// How far costs are expected to differ: a constant from 1, deleting from inserting, and a label from the constant.
constexpr double kConstantSpread = 30;
constexpr double kDirectionSpread = 3;
constexpr double kLabelSpread = 0.5;

EditCosts<double> full_table(std::span<const std::string> labels) {
  EditCosts<double> costs;
  for (const std::string& label : labels) {
    auto& entry = costs.labels[label];
    entry.del = entry.ins = 1;
    for (const std::string& other : labels) {
      if (other != label) entry.sub[other] = 1;
      if (other < label) entry.implied.insert(other);
    }
  }
  return costs;
}

Cost slot_paid_by(const Edit& edit, const EditCosts<Cost>& slots) {
  const auto entry = slots.labels.find(edit.old_label ? *edit.old_label : edit.new_label.value_or(""));
  const bool is_listed = entry != slots.labels.end();
  if (!edit.new_label) return is_listed ? entry->second.del.value_or(slots.del) : slots.del;
  if (!edit.old_label) return is_listed ? entry->second.ins.value_or(slots.ins) : slots.ins;
  if (!is_listed) return slots.sub;
  const auto own = entry->second.sub.find(*edit.new_label);
  return own == entry->second.sub.end() ? slots.sub : own->second;
}

}  // namespace

CostParameters::CostParameters(std::span<const std::string> node_labels, std::span<const std::string> edge_labels,
                               bool symmetric)
    : shape_({full_table(node_labels), full_table(edge_labels)}), parameter_of_(shape_.values().size(), kNone) {
  for (const EditCosts<Cost>* slots : {&shape_.node_slots(), &shape_.edge_slots()}) {
    add_parameters(*slots, symmetric);
    add_beliefs(*slots);
  }
}

void CostParameters::add_parameters(const EditCosts<Cost>& slots, bool symmetric) {
  const auto add_both = [&](Cost del, Cost ins) {
    parameter_of_[del] = size_++;
    parameter_of_[ins] = symmetric ? parameter_of_[del] : size_++;
  };
  parameter_of_[slots.sub] = size_++;
  add_both(slots.del, slots.ins);
  for (const auto& [label, entry] : slots.labels) {
    add_both(entry.del.value_or(0), entry.ins.value_or(0));
    for (const auto& [other, slot] : entry.sub) {
      if (label < other) parameter_of_[slot] = size_++;
    }
  }
}

void CostParameters::add_beliefs(const EditCosts<Cost>& slots) {
  const auto believe = [&](double spread, std::initializer_list<Cost> added, std::initializer_list<Cost> taken) {
    Belief& belief = beliefs_.emplace_back();
    for (const Cost slot : added) belief.weights.emplace_back(parameter_of_[slot], 1 / spread);
    for (const Cost slot : taken) belief.weights.emplace_back(parameter_of_[slot], -1 / spread);
    belief.expected = taken.size() == 0 ? 1 / spread : 0;
  };
  for (const Cost slot : {slots.sub, slots.del, slots.ins}) believe(kConstantSpread, {slot}, {});
  believe(kDirectionSpread, {slots.del}, {slots.ins});
  for (const auto& [label, entry] : slots.labels) {
    const Cost del = entry.del.value_or(0);
    const Cost ins = entry.ins.value_or(0);
    believe(kLabelSpread, {del}, {slots.del});
    believe(kLabelSpread, {ins}, {slots.ins});
    believe(kLabelSpread, {del, slots.ins}, {ins, slots.del});
    for (const auto& [other, slot] : entry.sub) {
      if (label < other) believe(kLabelSpread, {slot}, {slots.sub});
    }
  }
}

CostVector CostParameters::costs_at(std::span<const double> parameters) const {
  CostVector costs = shape_;
  for (int slot = 0; slot < count_of(parameter_of_); ++slot) {
    if (parameter_of_[slot] != kNone) costs.values()[slot] = parameters[parameter_of_[slot]];
  }
  return costs;
}

Slopes CostParameters::slopes_of(std::span<const double> gradient) const {
  Slopes slopes;
  for (int slot = 0; slot < count_of(parameter_of_); ++slot) {
    if (gradient[slot] != 0 && parameter_of_[slot] != kNone)
      slopes.emplace_back(parameter_of_[slot], gradient[slot]);
  }
  return slopes;
}

Slopes CostParameters::counts_of(std::span<const Edit> path) const {
  std::vector<double> counts(parameter_of_.size());
  for (const Edit& edit : path) {
    const bool is_of_node =
        edit.kind == EditKind::node_del || edit.kind == EditKind::node_sub || edit.kind == EditKind::node_ins;
    ++counts[slot_paid_by(edit, is_of_node ? shape_.node_slots() : shape_.edge_slots())];
  }
  return slopes_of(counts);
}

}  // namespace ged
