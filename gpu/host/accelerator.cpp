#include "gpu/host/accelerator.hpp"

#include "gpu/host/batches.hpp"

namespace ged::gpu {
namespace {

class DeviceAccelerator final : public Accelerator {
 public:
  DeviceAccelerator(std::unique_ptr<Device> device, const CostModel& costs, const Options& options)
      : device_(std::move(device)), costs_(costs), lanes_(*device_, options) {}

  std::string name() const override { return device_->name(); }

  void search(std::span<const GraphPair> pairs, std::span<Found> found) override {
    search_in_batches(workplace(), pairs, found);
  }

  std::vector<Survivor> filter(std::span<const Graph* const> left, std::span<const Cost> limits,
                               std::span<const Graph* const> right) override {
    return filter_in_batches(workplace(), left, limits, right);
  }

 private:
  Workplace workplace() const { return {costs_, lanes_, device_->most_shared_bytes()}; }

  const std::unique_ptr<Device> device_;
  const ScaledCosts costs_;
  const Lanes lanes_;
};

}  // namespace

std::unique_ptr<Accelerator> open_accelerator(std::unique_ptr<Device> device, const CostModel& costs,
                                              const Options& options) {
  return std::make_unique<DeviceAccelerator>(std::move(device), costs, options);
}

}  // namespace ged::gpu
