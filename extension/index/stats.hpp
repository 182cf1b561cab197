#pragma once

#include "extension/index/candidate.hpp"

namespace pg_ged {

// Where the work of some searches went. Rows pass the stages in order, so none drops more than it examines.
struct SearchStats {
  int64_t pages = 0;
  int64_t pages_read = 0;
  int64_t rows_read = 0;
  int64_t lacked_patterns = 0;
  std::array<int64_t, ged::kSolved> examined{};  // by each stage of screening, and then by the search
  int64_t returned = 0;
  int64_t workers = 0;
  bool has_patterns = false;
  bool tells_of_hidden_rows = false;

  // A row that comes back counts only in the stages that are new to it.
  void count(bool is_new, int first_stage, int end_stage) {
    examined[ged::kTreeBound] += static_cast<int>(is_new);
    for (int stage = std::max<int>(ged::kShortRelaxation, first_stage); stage < end_stage; ++stage)
      ++examined[stage];
  }
  void add(const SearchStats& more);

  // Calls show(stage, examined, dropped).
  template <class Show>
  void list(bool has_index, Show show) const {
    const int64_t past_signature = examined[ged::kTreeBound] + lacked_patterns;
    if (has_index) show("pages by size", pages, pages - pages_read);
    if (has_index) show("signature", rows_read, rows_read - past_signature);
    if (has_patterns) show("pattern", past_signature, lacked_patterns);
    for (int stage = 0; stage < ged::kStages; ++stage)
      show(ged::kStageNames[stage], examined[stage], examined[stage] - examined[stage + 1]);
    show("search", examined.back(), examined.back() - returned);
  }
};

// Server side. If not, the counts would tell of rows that the user may not know of.
bool may_read_all_rows(Relation index);
// For ged_last_search(). `is_new_scan` starts the counts afresh if this is the statement's first scan.
void add_to_statement(const SearchStats& stats, bool is_new_scan);

}  // namespace pg_ged
