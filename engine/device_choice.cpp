#include "engine/job.hpp"

#include "core/error.hpp"
#include "gpu/host/device.hpp"

namespace ged::engine {

void run_on_device(Job& job, std::string_view cpu_reason, const std::function<void()>& on_gpu,
                   const std::function<void()>& on_cpu) {
  const Device asked = job.settings().device;
  const int64_t first_checkpoint = job.checkpoint();
  std::string reason(asked == Device::cpu ? "" : cpu_reason);
  try {
    if (asked != Device::cpu && reason.empty()) {
      // A faulty driver can crash the process instead of reporting an error.
      if (asked == Device::automatic && job.is_last_start())
        throw DeviceFailure("the engine died twice in a row, so its last start left the GPU out");
      return on_gpu();
    }
    // Asking for a GPU that is not there is an error in every job.
    if (asked == Device::cuda) gpu::open_cuda_device();
  } catch (const DeviceFailure& failure) {
    reason = failure.what();
    if (asked != Device::automatic) {
      throw Error(ErrorKind::unsupported,
                  "device '" + name_of(asked) + "' is not available: " + printable(reason, 500),
                  "With device => 'auto', a job runs on the CPU when it cannot use a GPU.");
    }
    if (job.checkpoint() > first_checkpoint) reason = "the GPU did the first rows, and then failed: " + reason;
  }
  job.announce(Device::cpu, reason);
  on_cpu();
}

}  // namespace ged::engine
