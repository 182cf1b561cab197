#include "gpu/emulator/emulator.hpp"

namespace ged::gpu {
namespace {

// A block's threads, one after another. The tests have a team that also checks every access.
class SerialTeam {
 public:
  template <class T>
  using Var = T;

  explicit SerialTeam(const Launch& /*launch*/) {}
  void start(int index, std::span<unsigned char> memory) {
    index_ = index;
    memory_ = memory.data();
  }

  int index() const { return index_; }
  unsigned char* shared() const { return memory_; }
  void reuse(int /*from*/, int /*bytes*/) const {}
  void sync() const {}

  template <class Work>
  void each(int count, Work work) const {
    for (int i = 0; i < count; ++i) work(i);
  }
  template <class ValueOf, class Use>
  int scan(int count, ValueOf value_of, Use use) const {
    int sum = 0;
    for (int i = 0; i < count; ++i) {
      const int value = value_of(i);
      use(i, sum, value);
      sum += value;
    }
    return sum;
  }

  static void add(int& total, int value) { total += value; }
  static void lower(int& least, int value) { least = std::min(least, value); }
  static void raise(int& most, int value) { most = std::max(most, value); }
  static int take(int& counter) { return counter++; }
  static void expect(bool /*condition*/) {}

 private:
  unsigned char* memory_ = nullptr;
  int index_ = 0;
};

class EmulatedDevice final : public Device {
 public:
  explicit EmulatedDevice(SharedMemory shared_memory) : shared_memory_(shared_memory) {}

  std::string name() const override { return "the emulated GPU"; }
  SharedMemory shared_memory() const override { return shared_memory_; }
  std::unique_ptr<Stream> open_stream(int device_bytes, int staging_bytes) override {
    return std::make_unique<EmulatedStream<SerialTeam>>(device_bytes, staging_bytes, shared_memory_);
  }

 private:
  SharedMemory shared_memory_;
};

}  // namespace

std::unique_ptr<Device> open_emulated_device(SharedMemory shared_memory) {
  return std::make_unique<EmulatedDevice>(shared_memory);
}

std::unique_ptr<Accelerator> open_emulated(const CostModel& costs, const Options& options) {
  return open_accelerator(open_emulated_device(), costs, options);
}

}  // namespace ged::gpu
