#include "core/kernels/kernel_table.hpp"
#include "core/simd/vec_portable.hpp"

namespace ged {

constinit const Kernels<int16_t> kPortableKernels = KernelTable<portable::Vec<int16_t>>::kTable;
constinit const Kernels<int64_t> kWideKernels = KernelTable<portable::Vec<int64_t>>::kTable;

}  // namespace ged
