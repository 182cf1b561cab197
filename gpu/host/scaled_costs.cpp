#include "gpu/host/scaled_costs.hpp"

#include <algorithm>

#include "core/random.hpp"

namespace ged::gpu {
namespace {

constexpr int kMostLabelClasses = 128;
constexpr int kFinestShift = 13;

Cost scaled_up(Cost gain, int shift) { return shift >= 0 ? gain * (Cost{1} << shift) : -(-gain >> -shift); }

}  // namespace

LabelClasses::LabelClasses(const EditCosts<Cost>& costs) : del_{costs.del}, ins_{costs.ins} {
  const auto add = [&](const std::string& name, Cost del, Cost ins) {
    if (!named_.emplace(name, count()).second) return;
    del_.push_back(del);
    ins_.push_back(ins);
  };
  for (const auto& [name, given] : costs.labels)
    add(name, given.del.value_or(costs.del), given.ins.value_or(costs.ins));
  for (const auto& [name, given] : costs.labels) {
    for (const auto& [other, sub] : given.sub) add(other, costs.del, costs.ins);
  }
}

uint32_t LabelClasses::key_of(std::string_view label) const {
  const auto found = named_.find(label);
  return found != named_.end() ? found->second : static_cast<uint32_t>(hash_text(label)) | kHashedKey;
}

std::vector<Cost> LabelClasses::gains(const EditCosts<Cost>& costs) const {
  std::vector<Cost> gains;
  for (const Cost del : del_) {
    for (const Cost ins : ins_) gains.push_back(del + ins - costs.sub);
  }
  for (const auto& [name, given] : costs.labels) {
    for (const auto& [other, sub] : given.sub) gains[key_of(name) * count() + key_of(other)] += costs.sub - sub;
  }
  for (int label = 0; label < count(); ++label) gains.push_back(del_[label] + ins_[label]);
  return gains;
}

ScaledCosts::ScaledCosts(const CostModel& costs) : model_(costs), nodes_(costs.nodes()), edges_(costs.edges()) {
  if (std::max(nodes_.count(), edges_.count()) > kMostLabelClasses || !costs.attributes().empty()) return;
  const std::vector<Cost> node_gains = nodes_.gains(costs.nodes());
  const std::vector<Cost> edge_gains = edges_.gains(costs.edges());
  const Cost most_node = std::ranges::max(node_gains);
  const Cost most_edge = std::ranges::max(edge_gains);
  int shift = kFinestShift;
  while (scaled_up(most_node, shift) + kMostDegree * scaled_up(most_edge, shift) > kGainCeiling) --shift;

  // A pair that loses the ceiling loses more than all its edges could gain.
  for (const Cost gain : node_gains) gains_.push_back(std::max<Cost>(-kGainCeiling, scaled_up(gain, shift)));
  // An edge too dear to relabel is deleted and inserted.
  for (const Cost gain : edge_gains) gains_.push_back(std::max<Cost>(0, scaled_up(gain, shift)));
  const Place<int16_t> node_table{0, count_of(node_gains)};
  tables_ = {{node_table, nodes_.count()}, {{node_table.end(), count_of(edge_gains)}, edges_.count()}, shift};
}

bool ScaledCosts::suits_search() const { return fits() && scaled(model_.small_cost()) >= 16; }

int ScaledCosts::scaled(Cost gain) const { return static_cast<int>(-scaled_up(-gain, tables_.shift)); }

void ScaledCosts::copy_into(unsigned char* batch) const {
  std::ranges::copy(gains_, tables_.nodes.gains.in(batch));
}

}  // namespace ged::gpu
