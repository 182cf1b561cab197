#pragma once

#include "gpu/host/accelerator.hpp"
#include "gpu/kernels/batch.hpp"

// All that the batching needs of a GPU.
namespace ged::gpu {

// Device memory, pinned host memory, and a queue of commands that run in order. None need have started until
// wait() is called, and the staging memory must be left alone until then.
class Stream {
 public:
  virtual ~Stream() = default;

  virtual unsigned char* staging() = 0;
  // From the start of the staging memory to the start of the device memory.
  virtual void upload(int bytes) = 0;
  virtual void launch(const Launch& launch) = 0;
  // To the start of the staging memory.
  virtual void download(int offset, int bytes) = 0;
  virtual void wait() = 0;
};

// The sizes of a device's on-chip memory, in bytes.
struct SharedMemory {
  int per_multiprocessor;
  int most_per_team;
  int reserved_per_team;  // by the driver and by the team's scan
};

// It and its streams throw DeviceFailure.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual SharedMemory shared_memory() const = 0;
  // Null if there is not that much memory.
  virtual std::unique_ptr<Stream> open_stream(int device_bytes, int staging_bytes) = 0;
};

// The first visible NVIDIA GPU. In the library ged_cuda, which exists in builds without CUDA too.
std::unique_ptr<Device> open_cuda_device();

// As CUDA describes a card with so many kilobytes in a multiprocessor: 228 on an H100, 164 on an A100, and 100 on
// an A10 or L4.
constexpr SharedMemory shared_memory_of(int kilobytes) {
  constexpr int kReserved = 1024 + 128;
  return {kilobytes * 1024, kilobytes * 1024 - kReserved, kReserved};
}
inline constexpr SharedMemory kH100SharedMemory = shared_memory_of(228);

// Runs the kernels on the CPU.
std::unique_ptr<Device> open_emulated_device(SharedMemory shared_memory = kH100SharedMemory);

}  // namespace ged::gpu
