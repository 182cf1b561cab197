#include "gpu/host/device.hpp"

namespace ged::gpu {

std::unique_ptr<Device> open_cuda_device() { throw DeviceFailure("pg_ged was built without CUDA"); }

}  // namespace ged::gpu
