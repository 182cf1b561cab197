#include "extension/index/range_scan.hpp"

#include "extension/index/stats.hpp"

namespace pg_ged {

void RangeScan::start(Rows rows) {
  pages_.clear();
  next_page_ = 0;
  pending_ = {};
  reader_.for_each_page([&](PageRef page) {
    if (rows == Rows::nulls && page.use != kNulls) return;
    ++search_stats.pages;
    if (conditions_.may_hold(page.use)) pages_.push_back(page);
  });
}

bool RangeScan::qualifies(const Entry& entry) {
  if (!conditions_.may_hold(entry.row)) return false;
  std::optional<int> refuted_at;
  if (!conditions_.empty()) {
    const std::optional<std::string_view> graph = reader_.graph_of(entry);
    if (!graph || !conditions_.has_patterns(*graph)) return false;
    if (conditions_.has_balls()) {
      row_.load(*graph);
      refuted_at = conditions_.refute(row_.graph(), ged::Cascade::kStagesBeforeExactSearch);
    }
  }
  search_stats.count_screening(0, refuted_at.value_or(ged::Cascade::kStages));
  search_stats.searched += static_cast<int>(!refuted_at);
  return !refuted_at && conditions_.hold(entry.row, row_);
}

std::optional<ItemPointerData> RangeScan::next() {
  while (true) {
    while (!pending_.empty()) {
      const Entry& entry = pending_.front();
      pending_ = pending_.subspan(1);
      if (qualifies(entry)) return entry.row;
    }
    if (next_page_ == pages_.size()) return std::nullopt;
    ++search_stats.pages_read;
    pending_ = reader_.read(pages_[next_page_++], [&](std::span<const Slot> slots, auto take) {
      for (size_t i = 0; i < slots.size(); ++i) {
        search_stats.rows_read += static_cast<int>(slots[i].is_used());
        if (conditions_.may_hold(slots[i])) take(i);
      }
    });
  }
}

}  // namespace pg_ged
