# A project of its own, because libFuzzer needs Clang. fuzz/run builds it.
cmake_minimum_required(VERSION 3.22)
project(pg_ged_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

set(root ${PROJECT_SOURCE_DIR}/..)
file(GLOB readers CONFIGURE_DEPENDS ${root}/core/formats/*.cpp ${root}/model_store/*.cpp)
set(others error graph/annotations graph/builder graph/codec graph/context graph/folding graph/graph graph/json graph/json_events
  graph/typer graph/value cost/cost_classes cost/cost_model cost/costs_json cost/type_weights mata/architecture)
list(TRANSFORM others REPLACE .+ ${root}/core/\\0.cpp)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_executable(parsers parsers.cpp ${readers} ${others})
target_include_directories(parsers PRIVATE ${root})
target_compile_options(parsers PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_link_options(parsers PRIVATE ${sanitizers})
target_link_libraries(parsers PRIVATE nlohmann_json::nlohmann_json pugixml)
