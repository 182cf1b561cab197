// pg_ged_kernel_check: runs every kernel on a few graphs, with no server, and compares the results with the CPU's.
// gpu/check runs it plainly and under compute-sanitizer. With --emulated it needs no GPU.

#include <iostream>

#include "core/cost/costs_json.hpp"
#include "gpu/host/device.hpp"
#include "gpu/host/self_check.hpp"

namespace ged::gpu {
namespace {

// Lets one card run the kernels as a card with less shared memory would.
class CrampedDevice final : public Device {
 public:
  CrampedDevice(std::unique_ptr<Device> device, int kilobytes)
      : device_(std::move(device)), kilobytes_(kilobytes) {}

  std::string name() const override { return device_->name(); }
  SharedMemory shared_memory() const override {
    const SharedMemory own = device_->shared_memory();
    return own.per_multiprocessor <= kilobytes_ * 1024 ? own : shared_memory_of(kilobytes_);
  }
  std::unique_ptr<Stream> open_stream(int device_bytes, int staging_bytes) override {
    return device_->open_stream(device_bytes, staging_bytes);
  }

 private:
  const std::unique_ptr<Device> device_;
  const int kilobytes_;
};

void check_all(bool is_emulated) {
  constexpr const char* kCosts[] = {
      "{}", R"({"node_del": 0.5, "edge_sub": 0.3, "node_labels": {"N": {"sub": {"O": 0.2}}}})"};
  // The card's own, an A10's, and so little that every pair is in the workspace.
  for (const int kilobytes : {1024, 100, 8}) {
    for (const char* text : kCosts) {
      auto device =
          std::make_unique<CrampedDevice>(is_emulated ? open_emulated_device() : open_cuda_device(), kilobytes);
      std::cout << device->name() << " with " << device->shared_memory().per_multiprocessor / 1024
                << " kB of shared memory, costs " << text << ": " << std::flush;
      const CostModel costs = read_costs_json(text);
      check_kernels(*open_accelerator(std::move(device), costs, {.threads = 2}), costs);
      std::cout << "agrees with the CPU\n";
    }
  }
}

}  // namespace
}  // namespace ged::gpu

int main(int count, char** arguments) {
  try {
    ged::gpu::check_all(count > 1 && std::string_view(arguments[1]) == "--emulated");
    return 0;
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    return 1;
  }
}
