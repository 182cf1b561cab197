#include "core/mata/product.hpp"

#include <cstring>

#include "core/kernels/kernels.hpp"

namespace ged::mata {
namespace {

// Keeps the sums of up to eight vectors in registers.
template <int Lanes>
[[gnu::always_inline]] inline void add_by_vectors(const float* inputs, ptrdiff_t count, const float* weights,
                                                  ptrdiff_t stride, float* sums) {
  using Vector [[gnu::vector_size(Lanes * sizeof(float))]] = float;
  constexpr int kVectors = std::min(8, kChannels / Lanes);
  for (int first = 0; first < kChannels; first += kVectors * Lanes) {
    Vector totals[kVectors];
    for (int i = 0; i < kVectors; ++i) std::memcpy(&totals[i], sums + first + i * Lanes, sizeof(Vector));
    for (ptrdiff_t input = 0; input < count; ++input) {
      for (int i = 0; i < kVectors; ++i) {
        Vector row;
        std::memcpy(&row, weights + input * stride + first + i * Lanes, sizeof row);
        totals[i] += inputs[input] * row;
      }
    }
    for (int i = 0; i < kVectors; ++i) std::memcpy(sums + first + i * Lanes, &totals[i], sizeof(Vector));
  }
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] void add_with_avx512(const float* inputs, ptrdiff_t count, const float* weights,
                                                ptrdiff_t stride, float* sums) {
  add_by_vectors<16>(inputs, count, weights, stride, sums);
}

[[gnu::target("avx2")]] void add_with_avx2(const float* inputs, ptrdiff_t count, const float* weights,
                                           ptrdiff_t stride, float* sums) {
  add_by_vectors<8>(inputs, count, weights, stride, sums);
}
#endif

}  // namespace

void add_channels(const float* inputs, ptrdiff_t count, const float* weights, ptrdiff_t stride, float* sums) {
#ifdef __x86_64__
  const InstructionSet set = active_instruction_set();
  if (set == InstructionSet::avx512) return add_with_avx512(inputs, count, weights, stride, sums);
  if (set == InstructionSet::avx2) return add_with_avx2(inputs, count, weights, stride, sums);
#endif
  add_by_vectors<4>(inputs, count, weights, stride, sums);
}

}  // namespace ged::mata
