// The only code that knows of CUDA. Everything that it runs is in gpu/kernels, where the CPU's tests run it too.
#include <cuda_runtime.h>

#include <stdexcept>

#include "gpu/host/device.hpp"
#include "gpu/kernels/filter_kernel.hpp"
#include "gpu/kernels/search_kernel.hpp"

namespace ged::gpu {
namespace {

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = ~0U;
constexpr int kMostThreads = 1024;
constexpr int kScanBytes = kWarp * sizeof(int);

struct CudaTeam {
  template <class T>
  using Var = T;

  GED_KERNEL int index() const { return static_cast<int>(blockIdx.x); }
  GED_KERNEL unsigned char* shared() const {
    extern __shared__ __align__(16) unsigned char memory[];
    return memory;
  }
  GED_KERNEL void reuse(int /*from*/, int /*bytes*/) const {}
  GED_KERNEL void sync() const { __syncthreads(); }

  template <class Work>
  GED_KERNEL void each(int count, Work work) const {
    GED_NO_UNROLL
    for (int i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) work(i);
  }

  template <class ValueOf, class Use>
  GED_KERNEL int scan(int count, ValueOf value_of, Use use) const {
    int* const warp_sums = scan_memory();
    const int thread = static_cast<int>(threadIdx.x);
    const int warp = thread / kWarp;
    const int lane = thread % kWarp;
    const int value = thread < count ? value_of(thread) : 0;
    int sum = value;
    if (warp * kWarp < count) {
      GED_UNROLL
      for (int step = 1; step < kWarp; step *= 2) {
        const int below = __shfl_up_sync(kWholeWarp, sum, step);
        if (lane >= step) sum += below;
      }
      if (lane == kWarp - 1) warp_sums[warp] = sum;
    }
    __syncthreads();
    const int of_warp = lane * kWarp < count ? warp_sums[lane] : 0;
    const int before_warp = __reduce_add_sync(kWholeWarp, lane < warp ? of_warp : 0);
    const int total = __reduce_add_sync(kWholeWarp, of_warp);
    if (thread < count) use(thread, before_warp + sum - value, value);
    __syncthreads();
    return total;
  }

  GED_KERNEL static void add(int& total, int value) { atomicAdd(&total, value); }
  GED_KERNEL static void lower(int& least, int value) { atomicMin(&least, value); }
  GED_KERNEL static void raise(int& most, int value) { atomicMax(&most, value); }
  GED_KERNEL static int take(int& counter) { return atomicAdd(&counter, 1); }
  GED_KERNEL static void expect(bool /*condition*/) {}

 private:
  GED_KERNEL static int* scan_memory() {
    __shared__ int sums[kWarp];
    return sums;
  }
};

// The launch bound holds each to 64 registers a thread.
__global__ void __launch_bounds__(kMostThreads)
    search_kernel(const __grid_constant__ Launch launch, unsigned char* device) {
  const CudaTeam team;
  TeamSearch<CudaTeam>(team, launch, device).run();
}

__global__ void __launch_bounds__(kMostThreads)
    signature_kernel(const __grid_constant__ Launch launch, unsigned char* device) {
  compare_signatures(CudaTeam{}, launch, device);
}

__global__ void __launch_bounds__(kMostThreads)
    refute_kernel(const __grid_constant__ Launch launch, unsigned char* device) {
  refute(CudaTeam{}, launch, device);
}

void check(cudaError_t error, const char* action) {
  if (error != cudaSuccess)
    throw std::runtime_error(std::string("could not ") + action + ": " + cudaGetErrorString(error));
}

// Whether the memory was there. Running out of it leaves the device usable.
bool allocated(cudaError_t error) {
  if (error != cudaErrorMemoryAllocation) {
    check(error, "allocate memory for the GPU");
    return true;
  }
  cudaGetLastError();
  return false;
}

class CudaStream final : public Stream {
 public:
  bool open(int device_bytes, int staging_bytes) {
    // A blocking event lets a waiting thread sleep.
    return allocated(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)) &&
           allocated(cudaEventCreateWithFlags(&done_, cudaEventBlockingSync | cudaEventDisableTiming)) &&
           allocated(cudaMalloc(&device_, device_bytes)) && allocated(cudaMallocHost(&staging_, staging_bytes));
  }
  ~CudaStream() override {
    if (stream_ == nullptr) return;
    cudaStreamSynchronize(stream_);
    if (staging_ != nullptr) cudaFreeHost(staging_);
    if (device_ != nullptr) cudaFree(device_);
    if (done_ != nullptr) cudaEventDestroy(done_);
    cudaStreamDestroy(stream_);
  }

  unsigned char* staging() override { return staging_; }

  void upload(int bytes) override {
    check(cudaMemcpyAsync(device_, staging_, bytes, cudaMemcpyHostToDevice, stream_), "copy to the GPU");
  }
  void download(int offset, int bytes) override {
    check(cudaMemcpyAsync(staging_, device_ + offset, bytes, cudaMemcpyDeviceToHost, stream_), "copy from the GPU");
  }
  void launch(const Launch& launch) override {
    const auto kernel = launch.kernel == Kernel::search   ? search_kernel
                        : launch.kernel == Kernel::refute ? refute_kernel
                                                          : signature_kernel;
    kernel<<<launch.teams, launch.size.threads, launch.size.shared_bytes, stream_>>>(launch, device_);
    check(cudaGetLastError(), "start a kernel");
  }
  void wait() override {
    check(cudaEventRecord(done_, stream_), "wait for the GPU");
    check(cudaEventSynchronize(done_), "run a batch on the GPU");
  }

 private:
  cudaStream_t stream_ = nullptr;
  cudaEvent_t done_ = nullptr;
  unsigned char* device_ = nullptr;
  unsigned char* staging_ = nullptr;
};

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    check(cudaGetDeviceProperties(&properties_, 0), "find a CUDA device");
    for (const auto kernel : {search_kernel, refute_kernel}) {
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared_bytes()),
            "load the kernels on this GPU");
    }
    // One split of the on-chip memory for all, so that any two kernels can share a multiprocessor.
    for (const auto kernel : {search_kernel, refute_kernel, signature_kernel}) {
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                 cudaSharedmemCarveoutMaxShared),
            "load the kernels on this GPU");
    }
  }

  std::string name() const override { return properties_.name; }
  int most_shared_bytes() const override {
    return static_cast<int>(properties_.sharedMemPerBlockOptin) - kScanBytes;
  }

  std::unique_ptr<Stream> open_stream(int device_bytes, int staging_bytes) override {
    auto stream = std::make_unique<CudaStream>();
    if (!stream->open(device_bytes, staging_bytes)) return nullptr;
    return stream;
  }

 private:
  cudaDeviceProp properties_{};
};

}  // namespace

Opened open_cuda(const CostModel& costs, const Options& options) {
  try {
    return {open_accelerator(std::make_unique<CudaDevice>(), costs, options), {}};
  } catch (const std::runtime_error& error) {
    return {nullptr, error.what()};
  }
}

}  // namespace ged::gpu
