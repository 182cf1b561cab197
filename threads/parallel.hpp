#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace ged {

// Calls use(i) for each i below `count`, on this thread and up to `threads` - 1 others. Rethrows one of the
// exceptions. For the engine: a server process must start no threads.
template <class Use>
void parallel_for(int threads, size_t count, const Use& use) {
  const size_t stride = std::max<size_t>(1, count / (64 * static_cast<size_t>(threads)));
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t begin = 0; (begin = next.fetch_add(stride)) < count;) {
      for (size_t i = begin; i < std::min(count, begin + stride); ++i) use(i);
    }
  };
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < std::min<size_t>(threads, count); ++i)
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

}  // namespace ged
