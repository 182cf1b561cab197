#pragma once

#include <chrono>

#include "extension/index/scan_keys.hpp"
#include "extension/index/stats.hpp"
#include "extension/index/worker_team.hpp"

namespace pg_ged {

// C++ side. Verifies batches, and hands them back in the order in which they were posted. A scan that has run for a
// while gets parallel workers for that; the answers are the same with any number of them, and if any is lost.
class BatchQueue {
 public:
  BatchQueue(ScanKeys& keys, SearchStats& stats) : keys_(keys), stats_(stats) {}

  // Server side. Drops what is queued and lets the workers go, which an error does by itself.
  void reset();

  bool has_workers() const { return team_ != nullptr; }
  bool is_empty() const { return posted_ == collected_; }
  // An empty batch to fill and post, or null if enough are posted.
  Batch* vacancy();
  void post();
  // The oldest batch, verified. It lasts until the next call of vacancy().
  const Batch& collect();

 private:
  using Clock = std::chrono::steady_clock;

  void recruit();

  ScanKeys& keys_;
  SearchStats& stats_;
  Batch own_batch_;
  WorkerTeam* team_ = nullptr;
  uint64_t posted_ = 0;
  uint64_t collected_ = 0;
  Clock::time_point started_;
  Clock::duration next_recruiting_{};  // after the start
};

}  // namespace pg_ged
