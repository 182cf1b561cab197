#pragma once

#include <atomic>
#include <string>

#include "gpu/emulator/emulator.hpp"

namespace ged::test {

// Runs a block with a thread for every item of every loop, and throws at anything that could go wrong with any
// number of threads in any order: a race, an overrun, a read of what was never written, a value cut short.
class CheckedTeam {
 public:
  template <class T>
  class Var {
   public:
    operator T() const {
      active->touch(this, sizeof(T), Access::read);
      return value_;
    }
    template <class Value>
    void operator=(Value value) {
      if constexpr (std::is_integral_v<T>) require(std::in_range<T>(value), "a value does not fit");
      active->touch(this, sizeof(T), Access::write);
      value_ = value;
    }
    void operator=(const Var&) = delete;

   private:
    friend CheckedTeam;
    T value_;
  };

  static inline bool runs_backwards = false;
  // For each run of 32 items, the most accesses to shared memory that one of them made: a measure of a GPU's work.
  static inline std::atomic<int64_t> warp_accesses = 0;

  explicit CheckedTeam(const gpu::Launch& launch) : threads_(launch.size.threads) {
    require(threads_ % 32 == 0 && threads_ <= 1024, "no whole number of warps");
  }
  void start(int index, std::span<unsigned char> memory) {
    require(reinterpret_cast<uintptr_t>(memory.data()) % 16 == 0, "a team's memory is misaligned");
    index_ = index;
    memory_ = memory;
    history_.assign(memory_.size(), {});
    active = this;
  }

  int index() const { return index_; }
  unsigned char* shared() const { return memory_.data(); }
  void reuse(int from, int bytes) const {
    for (int at = from; at < from + bytes; ++at) history_.at(at).is_set = false;
  }
  void sync() const {
    require(thread_ == kAllThreads, "a barrier inside a loop");
    ++phase_;
  }

  template <class Work>
  void each(int count, Work work) const {
    require(thread_ == kAllThreads, "a loop inside a loop");
    for (int step = 0, most = 0; step < count; ++step) {
      thread_ = ++last_thread_;
      accesses_ = 0;
      work(runs_backwards ? count - 1 - step : step);
      most = std::max(most, accesses_);
      if (step % 32 == 31 || step + 1 == count) warp_accesses += std::exchange(most, 0);
    }
    thread_ = kAllThreads;
  }
  template <class ValueOf, class Use>
  int scan(int count, ValueOf value_of, Use use) const {
    require(count <= threads_, "a scan of more items than threads");
    std::vector<int> sums(count + 1);
    each(count, [&](int i) { sums[i + 1] = value_of(i); });
    sync();
    for (int i = 0; i < count; ++i) sums[i + 1] += sums[i];
    each(count, [&](int i) { use(i, sums[i], sums[i + 1] - sums[i]); });
    sync();
    return sums[count];
  }

  static void add(Var<int>& total, int value) { atomically(total, Access::add) += value; }
  static void lower(Var<int>& least, int value) {
    least.value_ = std::min(atomically(least, Access::lower), value);
  }
  static void raise(Var<int>& most, int value) { most.value_ = std::max(atomically(most, Access::raise), value); }
  static int take(int& counter) { return counter++; }
  static void expect(bool condition) { require(condition, "an index is out of range"); }

 private:
  enum class Access : uint8_t { read, write, add, lower, raise, mixed };
  static constexpr int kAllThreads = -1;

  // Of one byte, since the last barrier. Several threads may share it only if all do the same, and not write.
  struct History {
    int phase = -1;
    int thread = 0;
    Access access = Access::read;
    bool is_set = false;
  };

  static void require(bool condition, const char* fault) {
    if (!condition) throw std::logic_error(fault);
  }
  static int& atomically(Var<int>& target, Access access) {
    active->touch(&target, sizeof(int), access);
    return target.value_;
  }

  void touch(const void* address, int bytes, Access access) const {
    const auto first = static_cast<const unsigned char*>(address) - memory_.data();
    require(first >= 0 && first + bytes <= std::ssize(memory_), "shared memory is overrun");
    require(first % bytes == 0, "a misaligned access");
    require(access == Access::read || thread_ != kAllThreads, "a write outside a loop");
    ++accesses_;
    for (History& byte : std::span(history_).subspan(first, bytes)) {
      require(byte.is_set || access == Access::write, "a read of what was never written");
      if (byte.phase != phase_) {
        byte = {phase_, thread_, access, true};
      } else if (byte.thread == thread_ && thread_ != kAllThreads) {
        byte = {phase_, thread_, byte.access == access ? access : Access::mixed, true};
      } else {
        require(byte.access == access && access != Access::write, "a race: a barrier is missing");
        byte.thread = kAllThreads;
      }
    }
  }

  static inline thread_local const CheckedTeam* active = nullptr;

  const int threads_;
  int index_ = 0;
  std::span<unsigned char> memory_;
  mutable std::vector<History> history_;
  mutable int phase_ = 0;
  mutable int thread_ = kAllThreads;
  mutable int last_thread_ = 0;
  mutable int accesses_ = 0;
};

// A device with so much memory, which starts full of `rubbish`.
class CheckedDevice final : public gpu::Device {
 public:
  explicit CheckedDevice(int64_t free_bytes = INT64_MAX, unsigned char rubbish = 0xa5,
                         gpu::SharedMemory shared_memory = gpu::kH100SharedMemory)
      : free_bytes_(free_bytes), rubbish_(rubbish), shared_memory_(shared_memory) {}

  std::string name() const override { return "checked"; }
  gpu::SharedMemory shared_memory() const override { return shared_memory_; }
  std::unique_ptr<gpu::Stream> open_stream(int device_bytes, int staging_bytes) override {
    if (device_bytes > free_bytes_) return nullptr;
    return std::make_unique<CountedStream>(*this, device_bytes, staging_bytes);
  }

 private:
  struct CountedStream final : gpu::EmulatedStream<CheckedTeam> {
    CountedStream(CheckedDevice& owner, int device_bytes, int staging_bytes)
        : EmulatedStream(device_bytes, staging_bytes, owner.shared_memory_, owner.rubbish_),
          device(owner),
          bytes(device_bytes) {
      device.free_bytes_ -= bytes;
    }
    ~CountedStream() override { device.free_bytes_ += bytes; }

    CheckedDevice& device;
    int bytes;
  };

  int64_t free_bytes_;
  unsigned char rubbish_;
  gpu::SharedMemory shared_memory_;
};

}  // namespace ged::test
