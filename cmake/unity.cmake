# Joined, two private functions of one name would be overloads, and a call could reach the wrong one. Only a
# definition at namespace scope starts a line with its type, since the sources are formatted.
function(refuse_clashing_functions)
  set(definition "^[A-Za-z[][^(=]*[ &*]([a-z_][a-z_0-9]*)\\(")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(source ${ARGN})
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(folder ${folder} NAME)
    file(READ ${source} text)
    # These would upset CMake's lists.
    string(REGEX REPLACE "[][;\\]" "" text "${text}")
    string(REPLACE "\n" ";" lines "${text}")
    list(FILTER lines INCLUDE REGEX "${definition}")
    foreach(line ${lines})
      string(REGEX MATCH "${definition}" name "${line}")
      set(first ${folder}.${CMAKE_MATCH_1})
      if(DEFINED ${first} AND NOT "${${first}}" STREQUAL source)
        message(FATAL_ERROR "${source} and ${${first}} both define ${CMAKE_MATCH_1}(): rename one")
      endif()
      set(${first} ${source})
    endforeach()
  endforeach()
endfunction()

# Headers take most of the time to compile a small source, so this compiles each folder of a target as one file.
# Further arguments are sources to leave by themselves.
function(compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  # Each of these sets the instruction set for the headers after it.
  list(FILTER sources EXCLUDE REGEX "/kernels_[^/]*$")
  list(REMOVE_ITEM sources ${ARGN})
  refuse_clashing_functions(${sources})
  foreach(source ${sources})
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(folder ${folder} NAME)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC would take each source for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()
