#pragma once

#include <array>

#include "extension/index/candidate.hpp"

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
  int64_t workers = 0;
  bool has_patterns = false;
  bool tells_of_hidden_rows = false;

  // For a row that was screened. One that comes back counts only in the stages that are new to it.
  void count(const Candidate& candidate, const Finding& finding) {
    if (finding.outcome == Finding::Outcome::lacks_pattern) {
      ++lacked_patterns;
      return;
    }
    screened[0] += static_cast<int>(!candidate.was_screened);
    for (int stage = std::max(1, candidate.screening.stage); stage < finding.screening.stage; ++stage)
      ++screened[stage];
    searched += static_cast<int>(finding.outcome == Finding::Outcome::needs_search);
  }
};

extern SearchStats search_stats;

// Starts the counts afresh if this is the statement's first scan.
void note_scan_start();

}  // namespace pg_ged
