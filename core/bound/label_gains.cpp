#include "core/bound/label_gains.hpp"

#include <algorithm>
#include <bit>

namespace ged {

// A small cost is 32 to 63 in a lane.
LaneScale::LaneScale(Cost small_cost)
    : shift_(static_cast<int>(std::bit_width(static_cast<uint64_t>(small_cost))) - 6) {}

int16_t LaneScale::to_lane(Cost cost) const {
  const Cost scaled = shift_ >= 0 ? cost >> shift_ : std::min<Cost>(cost, kMostLaneCost) << -shift_;
  return static_cast<int16_t>(std::min<Cost>(scaled, kMostLaneCost) & ~1);
}

void LabelGains::bind(const Dictionary& labels, const std::vector<IndexBlock>& layout, const CostClasses& costs,
                      LaneScale scale, bool reversed) {
  names_ = &labels;
  layout_ = &layout;
  costs_ = &costs;
  scale_ = scale;
  reversed_ = reversed;
  classes_.resize(labels.size());
  for (int label = 0; label < labels.size(); ++label) classes_[label] = costs.class_of(labels[label]);
  known_.resize(std::max<size_t>(known_.size(), labels.size() + costs.count()));
  for (Known& known : known_) known.gains.cells = nullptr;
  recent_ = {};
}

const LabelGains::Gains& LabelGains::look_up(std::string_view label) {
  const int counterpart = names_->find(label);
  const int cost_class = counterpart == kNone ? costs_->class_of(label) : classes_[counterpart];
  auto& [gains, cells] = known_[counterpart == kNone ? names_->size() + cost_class : counterpart];
  if (gains.cells != nullptr) return gains;

  gains.insertion = scale_.to_lane(costs_->ins(cost_class, reversed_));
  gains.counterpart = counterpart;
  by_label_.assign(classes_.size() + 1, 0);
  for (int own = 0; own < count_of(classes_); ++own) {
    const Cost deletion = costs_->del(classes_[own], reversed_);
    const Cost substitution = own == counterpart ? 0 : costs_->sub(classes_[own], cost_class);
    const Cost loss = substitution - deletion - costs_->ins(cost_class, reversed_);
    // One that loses must not come to gain by being capped.
    by_label_[own] =
        static_cast<int16_t>(loss >= 0 ? -scale_.to_lane(loss)
                                       : scale_.to_lane(deletion) + gains.insertion - scale_.to_lane(substitution));
  }
  const size_t lanes = layout_->size() * kLanes;
  cells.resize(2 * layout_->size());
  int16_t* const gain = lanes_of(cells.data());
  for (size_t at = 0; at < lanes; ++at) gain[at] = by_label_[lanes_of(layout_->data())[at]];
  for (size_t at = 0; at < lanes; ++at) gain[lanes + at] = static_cast<int16_t>(std::max(0, gain[at] / 2));
  gains.cells = cells.data();
  return gains;
}

}  // namespace ged
