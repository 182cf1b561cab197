#pragma once

#include <cstdint>
#include <string_view>

namespace ged {

// Hashes and random numbers of our own: the standard library's differ between platforms.

inline constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15ULL;

// SplitMix64's output function (Steele, Lea and Flood).
constexpr uint64_t mix(uint64_t x) {
  x += kGoldenRatio;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

constexpr uint64_t hash_text(std::string_view text) {
  uint64_t hash = text.size();
  for (const char c : text) hash = mix(hash + static_cast<unsigned char>(c));
  return hash;
}

class Random {
 public:
  explicit Random(uint64_t seed) : state_(mix(seed)) {}

  uint64_t next() { return mix(state_ += kGoldenRatio); }
  int below(int limit) { return static_cast<int>(((next() >> 32) * static_cast<uint64_t>(limit)) >> 32); }

 private:
  uint64_t state_;
};

}  // namespace ged
