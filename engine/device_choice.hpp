#pragma once

#include <functional>

#include "engine/job.hpp"

namespace ged::engine {

// Does a job's work on the device that it asks for. `on_gpu` announces its device once that has passed its checks.
//
// If it throws DeviceFailure, at the start or half-way, a job with device 'auto' goes on with `on_cpu` from its
// checkpoint, and any other job fails. A `cpu_reason` says why the work is of no use to a GPU.
void run_on_device(Job& job, std::string_view cpu_reason, const std::function<void()>& on_gpu,
                   const std::function<void()>& on_cpu);

}  // namespace ged::engine
