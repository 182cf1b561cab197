// Takes CUDA's place in pg_ged_mock_engine, which is never installed. scripts/mock_gpu.py puts it in a test's
// server.

#include <fstream>

#include "gpu/mock/mock_device.hpp"

namespace ged::gpu {

std::unique_ptr<Device> open_cuda_device() {
  std::string behaviour;
  // The working directory is the server's data directory.
  std::ifstream("mock_gpu") >> behaviour;
  return open_mock_device(behaviour);
}

}  // namespace ged::gpu
