#include "extension/index/range_scan.hpp"

namespace pg_ged {

void RangeScan::start(Rows rows) {
  pages_.clear();
  next_page_ = 0;
  pending_ = {};
  reader_.for_each_page([&](PageRef page) {
    if (rows == Rows::nulls && page.use != kNulls) return;
    ++verification_.stats().pages;
    if (keys_.may_hold(page.use)) pages_.push_back(page);
  });
}

const Entry* RangeScan::next_entry() {
  while (pending_.empty()) {
    if (next_page_ == pages_.size()) return nullptr;
    ++verification_.stats().pages_read;
    if (next_page_ + 1 < pages_.size()) reader_.prefetch_slots(pages_[next_page_ + 1]);
    int rows_read = 0;
    pending_ = reader_.read(pages_[next_page_++], [&](std::span<const Slot> slots, auto take) {
      for (size_t i = 0; i < slots.size(); ++i) {
        rows_read += static_cast<int>(slots[i].is_used());
        if (keys_.may_hold(slots[i])) take(i);
      }
    });
    verification_.stats().rows_read += rows_read;
  }
  return std::exchange(pending_, pending_.subspan(1)).data();
}

bool RangeScan::next_candidate(Verification::Given& given) {
  while (const Entry* entry = next_entry()) {
    if (const std::optional<std::string_view> graph = reader_.graph_of(*entry)) {
      given = {{entry->row}, *graph};
      return true;
    }
  }
  return false;
}

std::optional<ItemPointerData> RangeScan::next() {
  if (keys_.has_conditions()) {
    const auto found = verification_.next([this](Verification::Given& given) { return next_candidate(given); });
    return found ? std::optional(found->candidate->row) : std::nullopt;
  }
  const Entry* entry = next_entry();
  if (entry == nullptr) return std::nullopt;
  verification_.stats().count(true, ged::kTreeBound, ged::kSolved);
  return entry->row;
}

}  // namespace pg_ged
