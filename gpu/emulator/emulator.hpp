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

// Runs the kernels on the calling thread. Commands are put off until wait(), so that a host that does not
// wait, or touches the staging memory too soon, goes wrong as it could on a GPU.
//
// A Team is made once for a launch, and start(index, memory) begins each block.
template <class Team>
class EmulatedStream : public Stream {
 public:
  EmulatedStream(int device_bytes, int staging_bytes, SharedMemory shared_memory, unsigned char rubbish = 0)
      : device_(device_bytes, rubbish),
        staging_(staging_bytes, rubbish),
        shared_(shared_memory.most_per_team, rubbish) {}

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
    const bool uses_workspace = launch.workspace.count > 0;
    const int batch_end = std::max(launch.search.results.end(), launch.filter.survivors.end());
    const bool fits = uses_workspace
                          ? batch_end <= launch.workspace.offset && launch.workspace.end() <= count_of(device_) &&
                                launch.teams * launch.size.shared_bytes <= launch.workspace.count
                          : batch_end <= count_of(device_) && launch.size.shared_bytes <= count_of(shared_);
    if (launch.teams <= 0 || !fits) throw std::logic_error("a launch is empty or outgrows its memory");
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
      const int bytes = launch.size.shared_bytes;
      unsigned char* memory =
          launch.workspace.count > 0 ? &device_[launch.workspace.offset + block * bytes] : shared_.data();
      team.start(launch.first_team + block, {memory, static_cast<size_t>(bytes)});
      switch (launch.kernel) {
        case Kernel::search:
          TeamSearch<Team>(team, launch, device_.data()).run();
          break;
        case Kernel::compare_signatures:
          compare_signatures(team, launch, device_.data());
          break;
        case Kernel::map_forests:
          map_forests(team, launch, device_.data());
          break;
        case Kernel::refute:
          refute(team, launch, device_.data());
          break;
      }
    }
  }

  std::vector<unsigned char> device_, staging_, shared_;
  std::vector<std::function<void()>> commands_;
};

}  // namespace ged::gpu
