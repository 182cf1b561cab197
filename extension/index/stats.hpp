#pragma once

#include <array>

#include "core/search/cascade.hpp"

namespace pg_ged {

// What the index scans of one statement did, for ged_last_search().
struct SearchStats {
  int64_t pages = 0;
  int64_t pages_read = 0;
  int64_t rows_read = 0;
  int64_t lacked_patterns = 0;
  // Rows that reached each stage of screening.
  std::array<int64_t, ged::Cascade::kStages> screened{};
  int64_t searched = 0;
  int64_t returned = 0;
  bool has_patterns = false;
  bool tells_of_hidden_rows = false;

  void count_screening(int from_stage, int to_stage) {
    for (int stage = from_stage; stage < to_stage; ++stage) ++screened[stage];
  }
};

extern SearchStats search_stats;

// Starts the counts afresh if this is the statement's first scan.
void note_scan_start();

}  // namespace pg_ged
