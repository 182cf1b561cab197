#include "core/bound/label_gains.hpp"

#include <algorithm>
#include <bit>

namespace ged {

// A small cost is 32 to 63 in a lane.
LaneScale::LaneScale(Cost small_cost) : shift_(static_cast<int>(std::bit_width(static_cast<uint64_t>(small_cost))) - 6) {}

int16_t LaneScale::to_lane(Cost cost) const {
  const Cost scaled = shift_ >= 0 ? cost >> shift_ : std::min<Cost>(cost, kMostLaneCost) << -shift_;
  return static_cast<int16_t>(std::min<Cost>(scaled, kMostLaneCost) & ~1);
}

// A label that the query has as often as the candidate is priced at the cost of deleting it. A surplus makes it
// cheaper, and a shortage dearer: by half a substitution for the label's own count, and by the rest of a deletion or an
// insertion for the total. These are the prices at which counting labels gives its best bound.
void LabelGains::bind(const Dictionary& labels, const std::vector<IndexBlock>& layout, const CostClasses& costs,
                      std::vector<int> counts, LaneScale scale, bool reversed) {
  names_ = &labels;
  layout_ = &layout;
  costs_ = &costs;
  scale_ = scale;
  reversed_ = reversed;
  total_ = 0;
  deletion_ = 0;
  labels_.resize(labels.size());
  for (int number = 0; number < labels.size(); ++number) {
    Label& label = labels_[number];
    label.cost_class = costs.class_of(labels[number]);
    label.count = counts[number];
    label.deletion = scale.to_lane(costs.del(label.cost_class, reversed));
    total_ += label.count;
    deletion_ += label.count * label.deletion;
    const int half_substitution = scale.to_lane(costs.sub(label.cost_class, 0)) / 2;
    for (int surplus = -kFullSurplus; surplus <= kFullSurplus; ++surplus) {
      const int whole = surplus > 0 ? label.deletion : scale.to_lane(costs.ins(label.cost_class, reversed));
      const int own = half_substitution == LaneScale::kMostLaneCost / 2 ? whole : std::min(whole, half_substitution);
      label.own_discount[surplus + kFullSurplus] = static_cast<int16_t>(own * surplus / kFullSurplus);
      label.total_discount[surplus + kFullSurplus] = static_cast<int16_t>((whole - own) * surplus / kFullSurplus);
    }
  }
  prices_.assign(blocks_for(labels.size() + 1), {});
  known_.resize(std::max<size_t>(known_.size(), labels.size() + costs.count()));
  for (Known& known : known_) known.gains.cells = nullptr;
  recent_ = {};
}

const LabelGains::Gains& LabelGains::look_up(std::string_view label) {
  const int counterpart = names_->find(label);
  const int cost_class = counterpart == kNone ? costs_->class_of(label) : labels_[counterpart].cost_class;
  auto& [gains, cells] = known_[counterpart == kNone ? names_->size() + cost_class : counterpart];
  if (gains.cells != nullptr) return gains;

  gains.insertion = scale_.to_lane(costs_->ins(cost_class, reversed_));
  gains.counterpart = counterpart == kNone ? names_->size() : counterpart;
  by_label_.assign(labels_.size() + 1, 0);
  for (int number = 0; number < count_of(labels_); ++number) {
    const Label& own = labels_[number];
    // A capped substitution would be a bargain beside a deletion and an insertion that are capped too.
    const Cost substitution = number == counterpart ? 0 : costs_->sub(own.cost_class, cost_class);
    const bool saves = substitution < costs_->del(own.cost_class, reversed_) + costs_->ins(cost_class, reversed_);
    if (saves) by_label_[number] = static_cast<int16_t>(std::max(0, own.deletion + gains.insertion - scale_.to_lane(substitution)));
  }
  const size_t lanes = layout_->size() * kLanes;
  cells.resize(2 * layout_->size());
  int16_t* const gain = lanes_of(cells.data());
  for (size_t at = 0; at < lanes; ++at) gain[at] = by_label_[lanes_of(layout_->data())[at]];
  for (size_t at = 0; at < lanes; ++at) gain[lanes + at] = static_cast<int16_t>(gain[at] / 2);
  gains.cells = cells.data();
  return gains;
}

int64_t LabelGains::set_prices(const int* counts, int total, int ends) {
  const auto place_of = [](int surplus) { return std::clamp(surplus, -kFullSurplus, kFullSurplus) + kFullSurplus; };
  const int by_total = place_of(total_ - total);
  int16_t* const prices = lanes_of(prices_.data());
  int64_t sum = 0;
  for (int number = 0; number < count_of(labels_); ++number) {
    const Label& label = labels_[number];
    const int whole = label.deletion - label.own_discount[place_of(label.count - counts[number])] - label.total_discount[by_total];
    prices[number] = static_cast<int16_t>(std::max(0, whole) >> (ends - 1));
    sum += prices[number] * label.count;
  }
  return sum * ends;
}

}  // namespace ged
