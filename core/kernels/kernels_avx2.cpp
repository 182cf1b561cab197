#ifdef __x86_64__

#include "core/kernels/target.hpp"

GED_BEGIN_TARGET("avx2,bmi,bmi2,popcnt")
#include "core/kernels/kernel_table.hpp"
#include "core/simd/vec_avx2.hpp"

constinit const ged::Kernels<int16_t> ged::kAvx2Kernels = KernelTable<avx2::Vec>::kTable;
GED_END_TARGET

#endif
