// The only code that knows of CUDA. Everything that it runs is in gpu/kernels, where the CPU's tests run it too.
#include <cuda_runtime.h>

#include "gpu/host/device.hpp"
#include "gpu/kernels/filter_kernel.hpp"
#include "gpu/kernels/search_kernel.hpp"

namespace ged::gpu {
namespace {

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = ~0U;
constexpr int kMostThreads = 1024;
constexpr int kScanBytes = kWarp * sizeof(int);
constexpr int kOldestCapability = 8;  // for __reduce_add_sync

// A barrier orders a block's accesses to device memory as it does those to shared memory, so the kernels are
// right in either.
template <bool UsesWorkspace>
struct CudaTeam {
  template <class T>
  using Var = T;

  const Launch& launch;
  unsigned char* device;

  GED_KERNEL int index() const { return static_cast<int>(blockIdx.x) + (UsesWorkspace ? launch.first_team : 0); }
  GED_KERNEL unsigned char* shared() const {
    extern __shared__ __align__(16) unsigned char memory[];
    return UsesWorkspace ? device + launch.workspace.offset + blockIdx.x * launch.size.shared_bytes : memory;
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

// The launch bound holds each to 64 registers a thread, or 255 in the workspace.
template <bool UsesWorkspace>
__global__ void __launch_bounds__(UsesWorkspace ? kWorkspaceThreads : kMostThreads, 1)
    search_kernel(const __grid_constant__ Launch launch, unsigned char* device) {
  const CudaTeam<UsesWorkspace> team{launch, device};
  TeamSearch<CudaTeam<UsesWorkspace>>(team, launch, device).run();
}

template <bool UsesWorkspace>
__global__ void __launch_bounds__(UsesWorkspace ? kWorkspaceThreads : kMostThreads, 1)
    refute_kernel(const __grid_constant__ Launch launch, unsigned char* device) {
  refute(CudaTeam<UsesWorkspace>{launch, device}, launch, device);
}

__global__ void __launch_bounds__(kMostThreads)
    signature_kernel(const __grid_constant__ Launch launch, unsigned char* device) {
  compare_signatures(CudaTeam<false>{launch, device}, launch, device);
}

__global__ void __launch_bounds__(kMostThreads)
    forest_kernel(const __grid_constant__ Launch launch, unsigned char* device) {
  map_forests(CudaTeam<false>{launch, device}, launch, device);
}

void check(cudaError_t error, const char* action) {
  if (error != cudaSuccess)
    throw DeviceFailure(std::string("could not ") + action + ": " + cudaGetErrorString(error));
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
    const bool uses_workspace = launch.workspace.count > 0;
    auto* kernel = signature_kernel;
    if (launch.kernel == Kernel::search) kernel = uses_workspace ? search_kernel<true> : search_kernel<false>;
    if (launch.kernel == Kernel::map_forests) kernel = forest_kernel;
    if (launch.kernel == Kernel::refute) kernel = uses_workspace ? refute_kernel<true> : refute_kernel<false>;
    const int shared_bytes = uses_workspace ? 0 : launch.size.shared_bytes;
    kernel<<<launch.teams, launch.size.threads, shared_bytes, stream_>>>(launch, device_);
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
    const cudaError_t found = cudaGetDeviceProperties(&properties_, 0);
    // The runtime's own message blames the driver's version even where there is no driver.
    if (found == cudaErrorInsufficientDriver) {
      throw DeviceFailure("there is no NVIDIA driver, or it is too old for CUDA " +
                          std::to_string(CUDART_VERSION / 1000));
    }
    check(found, "find a GPU");
    if (properties_.major < kOldestCapability) {
      throw DeviceFailure(name() + " is too old: it has compute capability " + std::to_string(properties_.major) +
                          "." + std::to_string(properties_.minor) + ", and the kernels need 8.0");
    }
    // This is where a full card fails.
    check(cudaSetDevice(0), "open the GPU");
    for (const auto kernel : {search_kernel<false>, refute_kernel<false>}) {
      check(
          cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_memory().most_per_team),
          "load the kernels on this GPU");
    }
    // One split of the on-chip memory for all that use it, so that any two can share a multiprocessor.
    for (const auto kernel : {search_kernel<false>, refute_kernel<false>, signature_kernel, forest_kernel}) {
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                 cudaSharedmemCarveoutMaxShared),
            "load the kernels on this GPU");
    }
  }

  std::string name() const override { return properties_.name; }
  SharedMemory shared_memory() const override {
    return {static_cast<int>(properties_.sharedMemPerMultiprocessor),
            static_cast<int>(properties_.sharedMemPerBlockOptin) - kScanBytes,
            static_cast<int>(properties_.reservedSharedMemPerBlock) + kScanBytes};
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

std::unique_ptr<Device> open_cuda_device() { return std::make_unique<CudaDevice>(); }

}  // namespace ged::gpu
