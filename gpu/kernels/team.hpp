#pragma once

#include <cstdint>

// The kernels are written against a Team: the threads of one CUDA block, or a loop on the CPU.
//
// Code outside a loop is run by every thread. It may read shared memory, and must take the same path in all.
//   team.each(count, f)       f(i) for i < count, on any threads in any order, with no barrier after it
//   team.sync()               a barrier
//   team.scan(count, f, g)    g(i, sum of f before i, f(i)) for i < count <= threads, with a barrier between the
//                             f and the g, and one at the end; returns the sum of all
//   team.index()              which block this is
//   team.shared()             its shared memory, or the part of device memory that stands in for it
//   team.reuse(from, bytes)   says that this part of it holds nothing of value any more
//   Team::Var<T>              a T in shared memory
//   Team::add, lower, raise   atomic on a Var<int>. They return nothing, so their order cannot matter
//   Team::take(counter)       the next number from a counter in device memory
//   Team::expect(condition)   checked only in tests

#ifdef __CUDACC__
#define GED_KERNEL __device__ __forceinline__
#define GED_ANYWHERE __host__ __device__ __forceinline__
#define GED_UNROLL _Pragma("unroll")
#define GED_NO_UNROLL _Pragma("unroll 1")
#else
#define GED_KERNEL inline
#define GED_ANYWHERE inline
#define GED_UNROLL
#define GED_NO_UNROLL
#endif

namespace ged::gpu {

// By value, unlike the standard ones: device code cannot refer to a constant of the host.
GED_ANYWHERE constexpr int lesser(int a, int b) { return a < b ? a : b; }
GED_ANYWHERE constexpr int greater(int a, int b) { return a > b ? a : b; }
GED_ANYWHERE constexpr int clamped(int value, int low, int high) { return lesser(greater(value, low), high); }
GED_ANYWHERE constexpr int aligned(int bytes) { return (bytes + 15) / 16 * 16; }

GED_ANYWHERE constexpr uint32_t scrambled(uint32_t x) {
  x = (x + 1) * 0x9e3779b1U;
  return (x ^ (x >> 15)) * 0x85ebca6bU;
}

// Over the four bytes of each word.
GED_KERNEL int sum_of_differences(uint32_t a, uint32_t b) {
#ifdef __CUDA_ARCH__
  return static_cast<int>(__vsadu4(a, b));
#else
  int sum = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const int difference = static_cast<int>(a >> shift & 0xff) - static_cast<int>(b >> shift & 0xff);
    sum += greater(difference, -difference);
  }
  return sum;
#endif
}

GED_KERNEL int lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

// Division by a number up to 128 as one multiplication, for quotients below 128.
class Divisor {
 public:
  GED_KERNEL explicit Divisor(int divisor) : inverse_((1 << kShift) / divisor + 1) {}
  GED_KERNEL int divide(int number) const { return number * inverse_ >> kShift; }

 private:
  static constexpr int kShift = 22;
  int inverse_;
};

template <class Team, class Item>
struct Run {
  Item* items;
  int count;

  GED_KERNEL Item& operator[](int i) const {
    Team::expect(i >= 0 && i < count);
    return items[i];
  }
  GED_KERNEL Item& at_byte(int offset) const {
    Team::expect(offset >= 0 && offset < count * static_cast<int>(sizeof(Item)));
    return *reinterpret_cast<Item*>(reinterpret_cast<unsigned char*>(items) + offset);
  }
  GED_KERNEL Run part(int first, int length) const {
    Team::expect(first >= 0 && first + length <= count);
    return {items + first, length};
  }
};

template <class Team, class T>
using Var = typename Team::template Var<T>;

template <class Team, class T>
using SharedRun = Run<Team, Var<Team, T>>;

template <class Team, class T, int Count>
struct SharedArray {
  Var<Team, T> items[Count];

  GED_KERNEL Var<Team, T>& operator[](int i) {
    Team::expect(i >= 0 && i < Count);
    return items[i];
  }
};

template <class T, class Team>
GED_KERNEL SharedRun<Team, T> shared_run(const Team& team, int offset, int count) {
  return {reinterpret_cast<Var<Team, T>*>(team.shared() + offset), count};
}

// Only for the sizes of structures, which are the same for every team.
struct AnyTeam {
  template <class T>
  using Var = T;
};

}  // namespace ged::gpu
