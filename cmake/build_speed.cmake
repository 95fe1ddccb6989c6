# What keeps the build short. docs/performance.md has the figures.

# Has a target's sources compiled together. Most of a source's time goes on the headers and templates
# that it shares with its neighbours, and those are then compiled once.
function(repnet_unite target)
  if(target IN_LIST REPNET_COMPILE_SEPARATELY OR REPNET_COMPILE_SEPARATELY STREQUAL "all")
    return()
  endif()
  # The size of a unit bounds the compiler's memory.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 36)
  # GCC takes the sources of a unit for headers, in which this would be a fault.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

# repnet_precompile(NAME HEADERS headers... LIBRARIES their targets...)
# Precompiles these and the commonest standard headers, for the targets that follow in this folder
# and below. GCC optimises those as it did the header, so one with other flags must do without.
function(repnet_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES")
  set(REPNET_PRECOMPILED "")
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  repnet_configure(${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_precompile_headers(${name} PRIVATE
    <algorithm> <chrono> <filesystem> <functional> <future> <map> <memory> <optional> <random> <set>
    <span> <string> <unordered_map> <variant> <vector> ${arg_HEADERS})
  set(REPNET_PRECOMPILED ${name} PARENT_SCOPE)
endfunction()

function(repnet_use_precompiled_header target)
  if(REPNET_PRECOMPILED)
    target_precompile_headers(${target} REUSE_FROM ${REPNET_PRECOMPILED})
    # A program would otherwise get -fPIE, which does not match. A mismatch costs only time.
    target_compile_options(${target} PRIVATE -fPIC -Wno-error=invalid-pch)
  endif()
endfunction()

# For code that only parses arguments, prints, or runs once, and so is not worth optimising.
function(repnet_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-Og>)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endfunction()
