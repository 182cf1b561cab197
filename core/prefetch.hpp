#pragma once

namespace ged {

// GCC takes a function that only prefetches for one without effects, and drops the calls to it.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

}  // namespace ged
