#pragma once

#include <condition_variable>
#include <thread>

#include "core/interrupt.hpp"
#include "engine/job.hpp"

// How the engine stops its own searches: through ged::poll(), as the server does.
namespace ged::engine {

using TimeLimit = std::optional<Clock::duration>;

// Only one may exist at a time.
class Interrupter {
 public:
  Interrupter();
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;
  ~Interrupter();

  // Makes every search throw, until the Interrupter ends.
  static void abandon_all();

 private:
  void watch_deadlines();

  std::condition_variable is_ending_;
  bool ends_ = false;
  std::thread watcher_;
};

// While it lasts, and there is an Interrupter, this thread's searches throw OutOfTime once the limit has passed.
class Deadline {
 public:
  explicit Deadline(Clock::duration limit);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();
};

// False if the work was broken off.
template <class Work>
bool finishes_within(TimeLimit limit, Work work) {
  try {
    std::optional<Deadline> deadline;
    if (limit) deadline.emplace(*limit);
    work();
    return true;
  } catch (const OutOfTime&) {
    return false;
  }
}

}  // namespace ged::engine
