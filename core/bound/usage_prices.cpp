#include "core/bound/usage_prices.hpp"

#include <algorithm>

namespace ged {

void UsagePrices::clear(int labels, int most_price) {
  items_.clear();
  labels_.assign(labels, {});
  most_fine_price_ = most_price << kFineBits;
}

void UsagePrices::add(int label, int price) {
  items_.push_back({label, std::min(price << kFineBits, most_fine_price_)});
  ++labels_[label].items;
}

// Rows that are priced off one item move to the next of its label, so a label's mean excess moves all of its items
// too. Rows crowd on whichever item is cheapest by a hair, so an excess counts only up to a limit.
void UsagePrices::adjust(int step) {
  constexpr int kMostExcess = 5 * kWholeUse;
  constexpr int kLabelWeight = 2;
  for (Item& item : items_) {
    item.excess = std::min(item.excess, kMostExcess);
    labels_[item.label].excess += item.excess;
  }
  for (Label& label : labels_) {
    label.shift = static_cast<int>(int64_t{step} * kLabelWeight * label.excess / std::max(1, label.items));
    label.excess = 0;
  }
  for (Item& item : items_) {
    const int change = (step * item.excess + labels_[item.label].shift) / kWholeUse;
    item.fine_price = std::clamp(item.fine_price + change, 0, most_fine_price_);
    item.excess = -kWholeUse;
  }
}

}  // namespace ged
