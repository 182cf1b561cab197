#pragma once

#include "extension/index/batch_ring.hpp"

namespace pg_ged {

// Server side. The workers of one scan, and their shared memory. When the scan ends, also by an error, the team is
// left for the session's next scan. Only its workers keep the memory then, so it goes when they do.
// A session has one team at a time, however many scans it has open.
class WorkerTeam {
 public:
  static int most_workers();
  static bool is_engaged() { return engaged; }
  static bool is_one_left() { return left_over != nullptr; }
  // A team that has these keys, and perhaps workers already. Null if the server has no room for one.
  static WorkerTeam* engage(std::string_view keys, int most_workers);
  void release() { dsm_detach(segment_); }

  BatchRing& ring() const { return *static_cast<BatchRing*>(dsm_segment_address(segment_)); }
  bool is_running(int worker) const;
  int running_count() const;
  // Starts one worker, if one is missing and the server has room for it.
  void recruit(int most_workers);

 private:
  static WorkerTeam* make(size_t key_bytes, int slot_count);
  static void on_detach(dsm_segment* segment, Datum team);
  bool reattach(size_t key_bytes, int slot_count);
  void free();

  static inline bool engaged = false;
  static inline WorkerTeam* left_over = nullptr;
  // In the top memory context, since an abort frees a scan before it releases the segment.
  std::array<BackgroundWorkerHandle*, BatchRing::kMostWorkers> workers_{};
  dsm_handle handle_ = 0;
  dsm_segment* segment_ = nullptr;
};

}  // namespace pg_ged
