#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <utility>

#include "core/interrupt.hpp"
#include "gpu/host/device.hpp"
#include "gpu/kernels/filter_kernel.hpp"
#include "gpu/kernels/search_kernel.hpp"

namespace ged::gpu {

// As an H100 allows.
inline constexpr int kEmulatedSharedBytes = 227 * 1024 - 128;

// Runs the kernels on the calling thread. Commands are put off until wait(), so that a host that does not
// wait, or touches the staging memory too soon, goes wrong as it could on a GPU.
//
// A Team is made once for a launch, and start(index) begins each block.
template <class Team>
class EmulatedStream : public Stream {
 public:
  EmulatedStream(int device_bytes, int staging_bytes, unsigned char rubbish = 0)
      : device_(device_bytes, rubbish), staging_(staging_bytes, rubbish) {}

  unsigned char* staging() override { return staging_.data(); }

  void upload(int bytes) override {
    check_copy(0, bytes);
    commands_.emplace_back([=, this] { std::memcpy(device_.data(), staging_.data(), bytes); });
  }
  void download(int offset, int bytes) override {
    check_copy(offset, bytes);
    commands_.emplace_back([=, this] { std::memcpy(staging_.data(), device_.data() + offset, bytes); });
  }
  void launch(const Launch& launch) override {
    if (launch.teams <= 0 ||
        std::max(launch.search.results.end(), launch.filter.survivors.end()) > count_of(device_)) {
      throw std::logic_error("a launch is empty or outgrows its device memory");
    }
    commands_.emplace_back([=, this] { run(launch); });
  }
  void wait() override {
    for (const auto& command : std::exchange(commands_, {})) command();
  }

 private:
  void check_copy(int offset, int bytes) const {
    if (bytes > count_of(staging_) || offset + bytes > count_of(device_)) throw std::logic_error("a copy overruns");
  }

  void run(const Launch& launch) {
    Team team(launch);
    for (int block = 0; block < launch.teams; ++block) {
      poll();
      team.start(block);
      switch (launch.kernel) {
        case Kernel::search:
          TeamSearch<Team>(team, launch, device_.data()).run();
          break;
        case Kernel::compare_signatures:
          compare_signatures(team, launch, device_.data());
          break;
        case Kernel::refute:
          refute(team, launch, device_.data());
          break;
      }
    }
  }

  std::vector<unsigned char> device_, staging_;
  std::vector<std::function<void()>> commands_;
};

}  // namespace ged::gpu
