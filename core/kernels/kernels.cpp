#include "core/kernels/kernels.hpp"

#include <algorithm>

namespace ged {
namespace {

InstructionSet active = best_instruction_set();

}  // namespace

InstructionSet best_instruction_set() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return wide ? InstructionSet::avx512 : InstructionSet::avx2;
  }
#endif
  return InstructionSet::portable;
}

InstructionSet active_instruction_set() { return active; }

void limit_instruction_set(InstructionSet most) { active = std::min(most, best_instruction_set()); }

std::string_view name_of(InstructionSet set) {
  constexpr std::string_view kNames[] = {"portable", "avx2", "avx512"};
  return kNames[static_cast<int>(set)];
}

template <>
const Kernels<int16_t>& kernels() {
#ifdef __x86_64__
  if (active == InstructionSet::avx512) return kAvx512Kernels;
  if (active == InstructionSet::avx2) return kAvx2Kernels;
#endif
  return kPortableKernels;
}

template <>
const Kernels<int64_t>& kernels() {
  return kWideKernels;
}

}  // namespace ged
