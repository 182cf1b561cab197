#include "engine/pipeline.hpp"

#include <charconv>
#include <utility>

namespace ged::engine {
namespace {

constexpr size_t kMostWaitingInput = size_t{32} << 20;
constexpr size_t kMostWaitingOutput = size_t{32} << 20;
// Enough that one slow task does not leave the other threads idle.
constexpr size_t kMostTasks = 8192;
constexpr size_t kCommitBytes = size_t{1} << 20;
constexpr auto kCommitInterval = std::chrono::milliseconds(250);
// Waking the job's thread for each task would cost more than the shortest tasks do.
constexpr auto kCollectInterval = std::chrono::milliseconds(20);

void append_number(std::string& rows, double number) {
  char digits[32];
  rows.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
}

// Subscripted from 0, as ged_mapping's is.
void append_mapping(std::string& rows, const Mapping& mapping) {
  if (!mapping.empty()) rows += "[0:" + std::to_string(mapping.size() - 1) + "]=";
  rows += '{';
  for (const int image : mapping) {
    if (rows.back() != '{') rows += ',';
    rows += image == kNone ? "NULL" : std::to_string(image);
  }
  rows += '}';
}

}  // namespace

void append_row(std::string& rows, std::initializer_list<std::string_view> ids, std::optional<double> distance) {
  for (const std::string_view id : ids) rows.append(id).push_back('\t');
  if (distance) append_number(rows, *distance);
  rows += distance ? "\n" : "\\N\n";
}

void append_row(std::string& rows, std::initializer_list<std::string_view> ids,
                const std::optional<Bounds>& bounds) {
  for (const std::string_view id : ids) rows.append(id).push_back('\t');
  if (bounds) {
    append_number(rows, bounds->lower);
    append_number(rows += '\t', bounds->upper);
    append_mapping(rows += bounds->is_exact ? "\tt\t" : "\tf\t", bounds->mapping);
  }
  rows += bounds ? "\n" : "\\N\t\\N\t\\N\t\\N\n";
}

Pipeline::Pipeline(Job& job, int threads) : job_(job), checkpoint_(job.checkpoint()) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { work(); });
}

// After a failure, the other tasks must not delay its report.
Pipeline::~Pipeline() {
  {
    const Lock lock(mutex_);
    is_stopping_ = true;
  }
  Interrupter::abandon_all();
  work_may_start_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

// Tasks start in order, so the one whose rows are awaited is never held up by the limit on output.
void Pipeline::work() {
  Lock lock(mutex_);
  while (true) {
    work_may_start_.wait(
        lock, [&] { return is_stopping_ || (started_ < slots_.size() && output_bytes_ < kMostWaitingOutput); });
    if (is_stopping_) return;
    Slot& slot = slots_[started_++];
    lock.unlock();
    try {
      slot.results = std::exchange(slot.task.work, nullptr)();
    } catch (...) {
      slot.failure = std::current_exception();
    }
    lock.lock();
    slot.is_done = true;
    output_bytes_ += slot.results.rows.size();
    if (slots_.size() - started_ <= threads_.size() || output_bytes_ >= kCommitBytes) work_is_done_.notify_one();
  }
}

void Pipeline::collect(Slot& slot) {
  if (std::exchange(slot.is_collected, true)) return;
  if (slot.failure) std::rethrow_exception(slot.failure);
  checkpoint_ = std::max(checkpoint_, slot.task.checkpoint);
  progress_ = slot.task.progress;
  input_bytes_ -= slot.task.input_bytes;
  output_bytes_ -= slot.results.rows.size();
  results_.add(std::move(slot.results));
}

void Pipeline::collect() {
  for (; !slots_.empty() && slots_.front().is_done; slots_.pop_front(), --started_) collect(slots_.front());
  for (size_t i = 0; i < started_ && !slots_[i].task.keeps_order; ++i) {
    if (slots_[i].is_done) collect(slots_[i]);
  }
  work_may_start_.notify_all();
}

void Pipeline::commit(Lock& lock) {
  last_commit_ = Clock::now();
  if (progress_ < 0) return;
  lock.unlock();
  job_.commit(results_, checkpoint_, std::exchange(progress_, -1));
  results_ = {};
  lock.lock();
}

void Pipeline::deliver_until(Lock& lock, const std::function<bool()>& is_enough) {
  while (true) {
    collect();
    if (results_.rows.size() >= kCommitBytes || Clock::now() - last_commit_ >= kCommitInterval) {
      commit(lock);
    } else if (is_enough()) {
      return;
    } else {
      work_is_done_.wait_for(lock, kCollectInterval);
    }
  }
}

void Pipeline::add(Task task) {
  Lock lock(mutex_);
  input_bytes_ += task.input_bytes;
  slots_.push_back({std::move(task), {}, nullptr});
  deliver_until(lock, [&] {
    return slots_.size() <= threads_.size() || (slots_.size() < kMostTasks && input_bytes_ < kMostWaitingInput);
  });
}

void Pipeline::drain() {
  Lock lock(mutex_);
  deliver_until(lock, [&] { return slots_.empty(); });
  commit(lock);
}

}  // namespace ged::engine
