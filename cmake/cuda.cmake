# ged_cuda provides ged::gpu::open_cuda, with or without CUDA.
option(PG_GED_CUDA "Build the CUDA kernels if there is a CUDA toolkit" ON)
if(PG_GED_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()

if(PG_GED_CUDA AND CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  message(STATUS "CUDA ${CUDAToolkit_VERSION}: building the GPU kernels")
  # A plain command, because LibTorch's CMake files rewrite the flags of CMake's CUDA language for everyone.
  # Other GPUs from the A100 on compile the PTX when they first load it.
  set(cuda_object ${PROJECT_BINARY_DIR}/cuda_device.o)
  add_custom_command(
    OUTPUT ${cuda_object}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -O3 -ccbin ${CMAKE_CXX_COMPILER} -I${PROJECT_SOURCE_DIR}
            -gencode arch=compute_90,code=sm_90 -gencode arch=compute_80,code=compute_80
            -Xptxas --warn-on-spills,--warn-on-local-memory-usage -Xcompiler -fPIC,-fvisibility=hidden
            "$<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:--Werror=all-warnings>"
            -MD -MF ${cuda_object}.d -c ${PROJECT_SOURCE_DIR}/gpu/cuda/cuda_device.cu -o ${cuda_object}
    DEPENDS gpu/cuda/cuda_device.cu
    DEPFILE ${cuda_object}.d
    COMMAND_EXPAND_LISTS)
  add_library(ged_cuda STATIC ${cuda_object})
  set_target_properties(ged_cuda PROPERTIES LINKER_LANGUAGE CXX)
  # Static, so that the engine starts where there is no driver.
  target_link_libraries(ged_cuda PRIVATE CUDA::cudart_static)
else()
  message(STATUS "Without CUDA: jobs will run on the CPU only")
  add_library(ged_cuda STATIC gpu/cuda/no_cuda.cpp)
endif()
target_link_libraries(ged_cuda PUBLIC ged_batch)
