#pragma once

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

class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  // That one team may have.
  virtual int most_shared_bytes() const = 0;
  // Null if there is not that much memory.
  virtual std::unique_ptr<Stream> open_stream(int device_bytes, int staging_bytes) = 0;
};

// Throws if the device has too little memory for the smallest batch.
std::unique_ptr<Accelerator> open_accelerator(std::unique_ptr<Device> device, const CostModel& costs,
                                              const Options& options);

}  // namespace ged::gpu
