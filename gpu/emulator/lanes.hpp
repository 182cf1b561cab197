#pragma once

#include <functional>

#include "gpu/host/device.hpp"

namespace ged::gpu {

// Host threads with two streams each: a thread packs or unpacks a batch for one while the other is at work.
class Lanes {
 public:
  // Takes smaller buffers, and then fewer, until the device has room for them.
  Lanes(Device& device, const Options& options);

  int device_bytes() const { return device_bytes_; }
  int staging_bytes() const { return device_bytes_ / kDeviceToStaging; }
  int streams() const { return count_of(streams_); }

  // Called with stage 0, 1, ... for a batch, each time after the commands of the stage before are done.
  // Returns false when the batch is finished.
  using Step = std::function<bool(int batch, int stage, Stream& stream)>;
  void run_batches(int batches, const Step& step) const;

  // Calls work(first, end) for runs of items, on the same number of threads.
  void share_out(int items, const std::function<void(int first, int end)>& work) const;

 private:
  static constexpr int kDeviceToStaging = 8;

  bool open_streams(Device& device, int count);

  int threads_;
  int device_bytes_;
  std::vector<std::unique_ptr<Stream>> streams_;
};

}  // namespace ged::gpu
