find_package(Threads REQUIRED)
file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.cpp engine/training/*.cpp)
add_library(ged_engine OBJECT ${engine_sources})
target_link_libraries(ged_engine PUBLIC ged_batch Threads::Threads ${CMAKE_DL_LIBS})
compile_by_folder(ged_engine)

add_executable(pg_ged_engine)
target_link_libraries(pg_ged_engine PRIVATE ged_engine ged_cuda)
install(TARGETS pg_ged_engine DESTINATION ${pg_pkglibdir})

# The same engine on a mock GPU, for tests and benchmarks.
add_executable(pg_ged_mock_engine EXCLUDE_FROM_ALL gpu/mock/mock_cuda.cpp)
target_link_libraries(pg_ged_mock_engine PRIVATE ged_engine ged_mock_gpu)

add_executable(pg_ged_tasks tasks/main.cpp)
target_link_libraries(pg_ged_tasks PRIVATE ged_core ${CMAKE_DL_LIBS})
install(TARGETS pg_ged_tasks DESTINATION ${pg_pkglibdir})
if(TARGET pg_ged)
  add_dependencies(pg_ged pg_ged_tasks)
endif()

find_library(IGRAPH_LIBRARY igraph)
if(IGRAPH_LIBRARY)
  add_module(pg_ged_gml tasks/gml.cpp)
  target_link_libraries(pg_ged_gml PRIVATE ${IGRAPH_LIBRARY} pugixml)
  add_dependencies(pg_ged_tasks pg_ged_gml)
else()
  message(WARNING "igraph was not found: pg_ged will not read GML")
endif()
