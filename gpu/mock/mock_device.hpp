#pragma once

#include "gpu/host/device.hpp"

namespace ged::gpu {

// For tests and benchmarks: an emulated GPU that misbehaves in the named way.
//
//   sound                nothing is wrong
//   small                as sound, with the shared memory of an A10
//   full                 it has no memory to give
//   skips_kernels        launches do nothing
//   overstates_bounds    the filter refutes pairs that it should keep
//   faulty_workspace     the same, but only for pairs that outgrow its shared memory
//   faulty_forests       the same, but in the tree bound
//   weak_search          the search's results are valid, but not those of the kernel
//   garbles_results      copies from it arrive with bits flipped
//   fails_later          it reports an error at any pair whose smaller graph has 41 nodes; the self-check has none
//   crashes_later        it crashes the process there
//   instant              after the self-check, its kernels take no time: the filter keeps no pair, and the search
//                        maps nodes in order
std::unique_ptr<Device> open_mock_device(std::string_view behaviour);

}  // namespace ged::gpu
