#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "gpu/host/device.hpp"

namespace ged::gpu {

// Host threads with two streams each: a thread packs or unpacks a batch for one while the other is at work.
// A second caller takes whichever lanes the first is done with. So the device does not drain between calls, and one
// caller's slow batch does not hold up the other.
class Lanes {
 public:
  // Takes smaller buffers, and then fewer, until the device has room for them.
  Lanes(Device& device, const Options& options);

  // A stream's device memory holds a batch, and after it the workspace.
  int batch_bytes() const { return workspace().offset; }
  Place<unsigned char> workspace() const;
  int staging_bytes() const { return device_bytes_ / kDeviceToStaging; }
  int streams() const { return 2 * count_of(lanes_); }

  // Called with stage 0, 1, ... for a batch, each time after the commands of the stage before are done.
  // Returns false when the batch is finished. Once a call has thrown, all calls throw the same.
  using Step = std::function<bool(int batch, int stage, Stream& stream)>;
  void run_batches(int batches, const Step& step) const;

  // Calls work(first, end) for runs of items, on the same number of threads.
  void share_out(int items, const std::function<void(int first, int end)>& work) const;

 private:
  static constexpr int kDeviceToStaging = 8;

  struct Lane {
    std::unique_ptr<Stream> streams[2];
    bool is_busy = false;
  };

  bool open_lanes(Device& device, int count);
  // Null once the caller has no batch left for a lane.
  Lane* take_lane(int batches, const std::atomic<int>& next_batch) const;
  void run_lane(Lane& lane, int batches, std::atomic<int>& next_batch, const Step& step) const;
  void rethrow_failure() const;

  int threads_;
  int device_bytes_;
  mutable std::deque<Lane> lanes_;
  mutable std::mutex mutex_;  // for is_busy and the failure
  mutable std::condition_variable lane_is_free_;
  mutable std::exception_ptr failure_;
};

}  // namespace ged::gpu
