#include "gpu/host/accelerator.hpp"

namespace ged::gpu {

Opened open_cuda(const CostModel& /*costs*/, const Options& /*options*/) {
  return {nullptr, "pg_ged was built without CUDA"};
}

}  // namespace ged::gpu
