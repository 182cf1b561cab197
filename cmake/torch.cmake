# LibTorch is optional. For another than the system's, pass -DTORCH_ROOT=<the folder with its include/ and lib/>,
# which may be Python's `torch` package. Its own CMake package is not used: that one needs a CUDA toolkit and
# compiler flags to match, and we only link.
option(PG_GED_TORCH "Build pg_ged_torch.so, for training and batched inference, if LibTorch is found" ON)
set(TORCH_ROOT "" CACHE PATH "The folder of LibTorch")
if(PG_GED_TORCH)
  find_path(TORCH_INCLUDE_DIR ATen/ATen.h HINTS ${TORCH_ROOT}/include)
  find_library(TORCH_CPU_LIBRARY torch_cpu HINTS ${TORCH_ROOT}/lib)
endif()
if(NOT PG_GED_TORCH OR NOT TORCH_INCLUDE_DIR OR NOT TORCH_CPU_LIBRARY)
  message(STATUS "Without LibTorch: pg_ged will use models, but not train them")
  return()
endif()

file(GLOB torch_sources CONFIGURE_DEPENDS engine/training/network/*.cpp)
list(FILTER torch_sources EXCLUDE REGEX "_test\\.cpp$")
add_library(pg_ged_torch MODULE ${torch_sources})
get_filename_component(torch_libraries ${TORCH_CPU_LIBRARY} DIRECTORY)
set_target_properties(pg_ged_torch PROPERTIES PREFIX "")
compile_by_folder(pg_ged_torch)
target_include_directories(pg_ged_torch SYSTEM PRIVATE ${TORCH_INCLUDE_DIR})
target_link_directories(pg_ged_torch PRIVATE ${torch_libraries})
find_package(Threads REQUIRED)
# libtorch itself defines nothing that we call, but brings in the CUDA backend where there is one.
target_link_libraries(pg_ged_torch PRIVATE ged_core Threads::Threads
                      -Wl,--push-state,--no-as-needed torch -Wl,--pop-state torch_cpu c10)
install(TARGETS pg_ged_torch DESTINATION ${pg_pkglibdir} COMPONENT training)

if(PG_GED_TESTS)
  find_package(GTest REQUIRED)
  add_executable(torch_tests engine/training/network/module_test.cpp engine/training/network/graph_sample.cpp
                             engine/torch_module.cpp core/tests/support.cpp)
  target_link_libraries(torch_tests PRIVATE ged_core GTest::gtest_main ${CMAKE_DL_LIBS})
  add_dependencies(torch_tests pg_ged_torch)
endif()
