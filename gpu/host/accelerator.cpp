#include "gpu/host/accelerator.hpp"

#include "gpu/host/batches.hpp"
#include "gpu/host/graph_packer.hpp"
#include "gpu/host/packed_tile.hpp"

namespace ged::gpu {
namespace {

class DeviceAccelerator final : public Accelerator {
 public:
  DeviceAccelerator(std::unique_ptr<Device> device, const CostModel& costs, const Options& options)
      : device_(std::move(device)), costs_(costs), lanes_(*device_, options) {}

  std::shared_ptr<const PackedGraph> pack(const Graph& graph) const override {
    auto packed = std::make_shared<PackedGraph>(PackedGraph{graph, head_of(graph, costs_), {}});
    packed->words.resize(packed->head.end_word());
    GraphPacker(costs_).pack(graph, packed->head, packed->words.data());
    return packed;
  }

  std::shared_ptr<const PackedTile> pack_tile(std::span<const FilterRow> right) const override {
    return std::make_shared<PackedTile>(workplace(), right, PackedTile::Side::right, kMostRightsInBatch);
  }

  void search(std::span<const GraphPair> pairs, std::span<Found> found) const override {
    search_in_batches(workplace(), pairs, found);
  }

  std::vector<Survivor> filter(std::span<const FilterRow> left, const PackedTile& right) const override {
    return filter_in_batches(workplace(), left, right);
  }

 private:
  Workplace workplace() const { return {costs_, lanes_, device_->shared_memory()}; }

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
