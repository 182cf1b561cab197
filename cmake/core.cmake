find_package(nlohmann_json REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(pugixml REQUIRED)
# Not through pkg-config, whose paths are wrong for a copy under another prefix. Debian keeps the two headers apart.
find_path(NAUTY_SPARSE_INCLUDE_DIR nauty/nausparse.h REQUIRED)
find_path(NAUTY_INCLUDE_DIR nauty/nauty.h REQUIRED)
find_library(NAUTY_LIBRARY nauty REQUIRED)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp model_store/*.cpp protocol/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/core/tests/[^/]*$")
add_library(ged_core STATIC ${core_sources})
target_include_directories(ged_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(ged_core SYSTEM PRIVATE ${NAUTY_SPARSE_INCLUDE_DIR} ${NAUTY_INCLUDE_DIR})
target_link_libraries(ged_core PUBLIC nlohmann_json::nlohmann_json Eigen3::Eigen PRIVATE pugixml ${NAUTY_LIBRARY})
compile_by_folder(ged_core)

# The parts of the engine that need no server, CUDA or LibTorch, and so are tested with the core.
file(GLOB batch_sources CONFIGURE_DEPENDS gpu/host/*.cpp gpu/emulator/*.cpp engine/training/costs/*.cpp
     engine/training/similarity/*.cpp)
add_library(ged_batch STATIC ${batch_sources})
target_link_libraries(ged_batch PUBLIC ged_core)
compile_by_folder(ged_batch)
add_library(ged_mock_gpu STATIC EXCLUDE_FROM_ALL gpu/mock/mock_device.cpp)
target_link_libraries(ged_mock_gpu PUBLIC ged_batch)
