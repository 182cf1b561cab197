#include "gpu/emulator/lanes.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "core/interrupt.hpp"
#include "engine/parallel.hpp"

namespace ged::gpu {
namespace {

constexpr int kMostLanes = 16;
constexpr int kLargestBuffer = 16 << 20;
// Its staging memory holds the largest gain tables and a few of the largest pairs.
constexpr int kSmallestBuffer = 1 << 20;

}  // namespace

Lanes::Lanes(Device& device, const Options& options)
    : threads_(std::max(1, options.threads)), device_bytes_(kLargestBuffer) {
  int lanes = std::min(threads_, kMostLanes);
  while (size_t{2} * lanes * device_bytes_ > options.most_device_bytes || !open_streams(device, 2 * lanes)) {
    if (device_bytes_ > kSmallestBuffer) {
      device_bytes_ /= 2;
    } else if (lanes > 1) {
      lanes /= 2;
    } else {
      throw std::runtime_error(device.name() + " has less than 2 MB of free memory");
    }
  }
}

bool Lanes::open_streams(Device& device, int count) {
  std::vector<std::unique_ptr<Stream>> opened;
  while (count_of(opened) < count) {
    opened.push_back(device.open_stream(device_bytes(), staging_bytes()));
    if (!opened.back()) return false;
  }
  streams_ = std::move(opened);
  return true;
}

void Lanes::run_batches(int batches, const Step& step) const {
  std::atomic<int> next_batch = 0;
  parallel_for(threads_, std::min(batches, streams() / 2), [&](size_t lane) {
    struct Turn {
      int batch = kNone;
      int stage = 0;
    } turns[2];
    for (int side = 0; next_batch < batches || turns[0].batch != kNone || turns[1].batch != kNone; side ^= 1) {
      poll();
      Stream& stream = *streams_[2 * lane + side];
      Turn& turn = turns[side];
      stream.wait();
      if (turn.batch != kNone && step(turn.batch, turn.stage++, stream)) continue;
      const int batch = next_batch++;
      turn = batch < batches && step(batch, 0, stream) ? Turn{batch, 1} : Turn{};
    }
  });
}

void Lanes::share_out(int items, const std::function<void(int, int)>& work) const {
  constexpr int kRun = 512;
  parallel_for(threads_, (items + kRun - 1) / kRun, [&](int run) {
    poll();
    work(run * kRun, std::min(items, (run + 1) * kRun));
  });
}

}  // namespace ged::gpu
