#pragma once

#include <csignal>

namespace ged {

// How the host stops a computation: while *pending is set, poll() calls service, which may throw.
struct InterruptHook {
  const volatile std::sig_atomic_t* pending;
  void (*service)();
};

inline constexpr std::sig_atomic_t kNeverPending = 0;
inline InterruptHook interrupt_hook{&kNeverPending, nullptr};

// What `service` throws to stop one thread's search while the others go on. It is thrown again at later polls.
struct OutOfTime {};

// Every loop that can run for more than a few milliseconds calls this.
inline void poll() {
  if (*interrupt_hook.pending != 0) [[unlikely]] {
    interrupt_hook.service();
  }
}

}  // namespace ged
