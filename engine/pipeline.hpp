#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

#include "core/search/bounds.hpp"
#include "engine/interrupter.hpp"

namespace ged::engine {

// Result rows in COPY's text format.
void append_row(std::string& rows, std::initializer_list<std::string_view> ids, std::optional<double> distance);
void append_row(std::string& rows, std::initializer_list<std::string_view> ids,
                const std::optional<Bounds>& bounds);

// Runs tasks on threads, and commits their rows in the order of the tasks. So the rows in the target are always
// exactly those before the checkpoint, less those of hard pairs. Only the job's thread calls it.
class Pipeline {
 public:
  struct Task {
    std::function<Results()> work;
    size_t input_bytes = 0;  // what the task keeps in memory
    int64_t checkpoint = 0;  // once its rows are committed; 0 if it only prepares later tasks
    double progress = 0;
    bool keeps_order = true;  // if not, its rows wait for no earlier task's
  };

  Pipeline(Job& job, int threads);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  // Waits while the tasks under way hold too much. Both throw what a task threw.
  void add(Task task);
  // Waits for all tasks, and commits their rows.
  void drain();

 private:
  struct Slot {
    Task task;
    Results results;
    std::exception_ptr failure;
    bool is_done = false;
    bool is_collected = false;
  };
  using Lock = std::unique_lock<std::mutex>;

  void work();
  void deliver_until(Lock& lock, const std::function<bool()>& is_enough);
  void collect();
  void collect(Slot& slot);
  void commit(Lock& lock);

  Job& job_;
  std::mutex mutex_;
  std::condition_variable work_may_start_;
  std::condition_variable work_is_done_;
  std::deque<Slot> slots_;  // in order; the first `started_` are running or done
  size_t started_ = 0;
  size_t input_bytes_ = 0;
  size_t output_bytes_ = 0;
  bool is_stopping_ = false;

  // Collected, and not yet committed.
  Results results_;
  int64_t checkpoint_;
  double progress_ = -1;
  Clock::time_point last_commit_ = Clock::now();

  Interrupter interrupter_;
  std::vector<std::thread> threads_;
};

}  // namespace ged::engine
