#include "gpu/mock/mock_device.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <numeric>
#include <utility>

#include "gpu/host/self_check.hpp"

namespace ged::gpu {
namespace {

constexpr int kFatalNodes = 41;

class MockStream final : public Stream {
 public:
  MockStream(std::unique_ptr<Stream> emulated, std::string_view behaviour, std::atomic<int64_t>& searches)
      : emulated_(std::move(emulated)), behaviour_(behaviour), searches_(searches) {}

  unsigned char* staging() override { return emulated_->staging(); }

  void upload(int bytes) override {
    is_instant_ = behaviour_ == "instant" && searches_ >= kCheckedSearches;
    if (!is_instant_) emulated_->upload(bytes);
  }

  void launch(const Launch& given) override {
    const std::span tasks(given.search.tasks.in(staging()), given.search.tasks.count);
    if (given.kernel == Kernel::search) searches_ += given.teams;
    if (is_instant_) return map_in_order(tasks);
    if (std::ranges::any_of(tasks, [](const SearchTask& task) { return task.pair.rows.nodes == kFatalNodes; })) {
      if (behaviour_ == "fails_later") throw DeviceFailure("an uncorrectable ECC error");
      if (behaviour_ == "crashes_later") std::raise(SIGSEGV);
    }
    Launch launch = given;
    const bool overstates =
        behaviour_ == "overstates_bounds" || (behaviour_ == "faulty_workspace" && launch.workspace.count > 0);
    if (overstates && launch.kernel == Kernel::refute) ++launch.gains.shift;
    if (behaviour_ == "faulty_forests" && launch.kernel == Kernel::map_forests) ++launch.gains.shift;
    if (behaviour_ == "weak_search") launch.search.root.sweeps = 0;
    if (behaviour_ != "skips_kernels") emulated_->launch(launch);
  }

  void download(int offset, int bytes) override {
    downloaded_ = bytes;
    if (!is_instant_) emulated_->download(offset, bytes);
  }

  void wait() override {
    emulated_->wait();
    const std::span arrived(staging(), std::exchange(downloaded_, 0));
    if (is_instant_) {
      std::ranges::fill(arrived, 0);
      std::ranges::copy(std::exchange(results_, {}), Place<SearchResult>{}.in(staging()));
    }
    if (behaviour_ == "garbles_results") {
      for (unsigned char& byte : arrived) byte ^= 0x40;
    }
  }

 private:
  void map_in_order(std::span<const SearchTask> tasks) {
    results_.assign(tasks.size(), {INT32_MAX, 1, {}});
    for (size_t i = 0; i < tasks.size(); ++i) {
      std::ranges::fill(results_[i].row_of, kNoNode);
      std::iota(results_[i].row_of, results_[i].row_of + tasks[i].pair.rows.nodes, 0);
    }
  }

  const std::unique_ptr<Stream> emulated_;
  const std::string_view behaviour_;
  std::atomic<int64_t>& searches_;
  bool is_instant_ = false;
  int downloaded_ = 0;
  std::vector<SearchResult> results_;
};

class MockDevice final : public Device {
 public:
  explicit MockDevice(std::string_view behaviour)
      : behaviour_(behaviour),
        emulated_(open_emulated_device(behaviour == "small" ? shared_memory_of(100) : kH100SharedMemory)) {}

  std::string name() const override { return "the mock GPU"; }
  SharedMemory shared_memory() const override { return emulated_->shared_memory(); }
  std::unique_ptr<Stream> open_stream(int device_bytes, int staging_bytes) override {
    if (behaviour_ == "full") return nullptr;
    return std::make_unique<MockStream>(emulated_->open_stream(device_bytes, staging_bytes), behaviour_, searches_);
  }

 private:
  const std::string behaviour_;
  const std::unique_ptr<Device> emulated_;
  std::atomic<int64_t> searches_ = 0;
};

}  // namespace

std::unique_ptr<Device> open_mock_device(std::string_view behaviour) {
  return std::make_unique<MockDevice>(behaviour);
}

}  // namespace ged::gpu
