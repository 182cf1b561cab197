#include "gpu/host/lanes.hpp"

#include <algorithm>

#include "core/interrupt.hpp"
#include "threads/parallel.hpp"

namespace ged::gpu {
namespace {

constexpr int kMostLanes = 16;
constexpr int kLargestBuffer = 16 << 20;
// Its staging memory holds the largest gain tables and a few of the largest pairs.
constexpr int kSmallestBuffer = 1 << 20;
static_assert(2 * kMostTeamBytes <= kSmallestBuffer);

}  // namespace

Lanes::Lanes(Device& device, const Options& options)
    : threads_(std::max(1, options.threads)), device_bytes_(kLargestBuffer) {
  int lanes = std::min(threads_, kMostLanes);
  while (size_t{2} * lanes * device_bytes_ > options.most_device_bytes || !open_lanes(device, lanes)) {
    if (device_bytes_ > kSmallestBuffer) {
      device_bytes_ /= 2;
    } else if (lanes > 1) {
      lanes /= 2;
    } else {
      throw DeviceFailure(device.name() + " has less than 2 MB of free memory");
    }
  }
}

Place<unsigned char> Lanes::workspace() const {
  const int bytes = std::max(kMostTeamBytes, device_bytes_ / 4);
  return {device_bytes_ - bytes, bytes};
}

bool Lanes::open_lanes(Device& device, int count) {
  lanes_.clear();
  while (count_of(lanes_) < count) {
    for (std::unique_ptr<Stream>& stream : lanes_.emplace_back().streams) {
      stream = device.open_stream(device_bytes_, staging_bytes());
      if (!stream) return false;
    }
  }
  return true;
}

void Lanes::rethrow_failure() const {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

void Lanes::run_lane(Lane& lane, int batches, std::atomic<int>& next_batch, const Step& step) const {
  struct Turn {
    int batch = kNone;
    int stage = 0;
  } turns[2];
  for (int side = 0; next_batch < batches || turns[0].batch != kNone || turns[1].batch != kNone; side ^= 1) {
    poll();
    rethrow_failure();
    Stream& stream = *lane.streams[side];
    Turn& turn = turns[side];
    stream.wait();
    if (turn.batch != kNone && step(turn.batch, turn.stage++, stream)) continue;
    const int batch = next_batch++;
    turn = batch < batches && step(batch, 0, stream) ? Turn{batch, 1} : Turn{};
  }
}

Lanes::Lane* Lanes::take_lane(int batches, const std::atomic<int>& next_batch) const {
  for (std::unique_lock lock(mutex_); next_batch < batches; lane_is_free_.wait(lock)) {
    const auto lane = std::ranges::find(lanes_, false, &Lane::is_busy);
    if (lane == lanes_.end()) continue;
    lane->is_busy = true;
    return &*lane;
  }
  return nullptr;
}

void Lanes::run_batches(int batches, const Step& step) const {
  std::atomic<int> next_batch = 0;
  parallel_for(threads_, std::min(batches, count_of(lanes_)), [&](size_t) {
    Lane* const lane = take_lane(batches, next_batch);
    if (lane == nullptr) return;
    std::exception_ptr failure;
    try {
      run_lane(*lane, batches, next_batch, step);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = failure;
    lane->is_busy = false;
    lane_is_free_.notify_all();
  });
  rethrow_failure();
}

void Lanes::share_out(int items, const std::function<void(int, int)>& work) const {
  constexpr int kRun = 512;
  parallel_for(threads_, (items + kRun - 1) / kRun, [&](int run) {
    poll();
    work(run * kRun, std::min(items, (run + 1) * kRun));
  });
}

}  // namespace ged::gpu
