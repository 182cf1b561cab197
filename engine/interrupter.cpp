#include "engine/interrupter.hpp"

#include <set>

namespace ged::engine {
namespace {

constexpr auto kWatchInterval = std::chrono::milliseconds(5);
constexpr Clock::time_point kNoDeadline = Clock::time_point::max();

using ThreadDeadline = std::atomic<Clock::time_point>;

// All threads share the flag that poll() reads, so each then asks whether it is meant.
volatile std::sig_atomic_t is_any_thread_meant = 0;
std::atomic<bool> is_abandoning = false;
std::atomic<Clock::time_point> last_watch;
struct Abandoned {};

std::mutex deadlines_mutex;
std::set<const ThreadDeadline*> deadlines;

struct WatchedDeadline {
  WatchedDeadline() {
    const std::lock_guard lock(deadlines_mutex);
    deadlines.insert(&time);
  }
  WatchedDeadline(const WatchedDeadline&) = delete;
  WatchedDeadline& operator=(const WatchedDeadline&) = delete;
  ~WatchedDeadline() {
    const std::lock_guard lock(deadlines_mutex);
    deadlines.erase(&time);
  }

  ThreadDeadline time = kNoDeadline;
};

ThreadDeadline& own_deadline() {
  thread_local WatchedDeadline watched;
  return watched.time;
}

void interrupt_if_meant() {
  if (is_abandoning) throw Abandoned{};
  if (own_deadline().load() <= last_watch.load()) throw OutOfTime{};
}

}  // namespace

Interrupter::Interrupter() : watcher_([this] { watch_deadlines(); }) {
  interrupt_hook = {&is_any_thread_meant, interrupt_if_meant};
}

Interrupter::~Interrupter() {
  {
    const std::lock_guard lock(deadlines_mutex);
    ends_ = true;
  }
  is_ending_.notify_one();
  watcher_.join();
  is_abandoning = false;
  is_any_thread_meant = 0;
}

void Interrupter::abandon_all() { is_abandoning = true; }

void Interrupter::watch_deadlines() {
  std::unique_lock lock(deadlines_mutex);
  while (!is_ending_.wait_for(lock, kWatchInterval, [&] { return ends_; })) {
    last_watch = Clock::now();
    const auto has_passed = [](const ThreadDeadline* time) { return time->load() <= last_watch.load(); };
    is_any_thread_meant = static_cast<int>(is_abandoning || std::ranges::any_of(deadlines, has_passed));
  }
}

Deadline::Deadline(Clock::duration limit) { own_deadline().store(Clock::now() + limit, std::memory_order_relaxed); }

Deadline::~Deadline() { own_deadline().store(kNoDeadline, std::memory_order_relaxed); }

}  // namespace ged::engine
