# The language level, warnings and checks that every repnet target is built with.
function(repnet_configure target)
  repnet_unite(${target})
  repnet_use_precompiled_header(${target})
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # Contraction into fused multiply-adds would make packed bytes depend on the processor.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers -ffp-contract=off
    # GCC 12 raises these two falsely inside std::string and std::optional.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
    $<$<BOOL:${REPNET_WARNINGS_AS_ERRORS}>:-Werror>)
  # Much of the input comes off a network: a bad index must stop the program, not corrupt it.
  target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
endfunction()

# Sets `out` to the linker flags of imported targets, so that users of an installed static library
# need not find each of its private dependencies, or have the header-only ones at all.
function(repnet_link_flags out)
  set(flags)
  foreach(target ${ARGN})
    if(NOT TARGET ${target})
      continue()
    endif()
    get_target_property(is_imported ${target} IMPORTED)
    get_target_property(type ${target} TYPE)
    if(NOT is_imported)
      continue()
    elseif(type STREQUAL "INTERFACE_LIBRARY")
      get_target_property(files ${target} INTERFACE_LINK_LIBRARIES)
    else()
      get_target_property(files ${target} LOCATION)
    endif()
    foreach(file ${files})
      if(file MATCHES "^(.*)/lib([^/]+)\\.(so|a)[.0-9]*$")
        if(NOT CMAKE_MATCH_1 IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
          list(APPEND flags -L${CMAKE_MATCH_1})
        endif()
        list(APPEND flags -l${CMAKE_MATCH_2})
      endif()
    endforeach()
  endforeach()
  set(${out} ${flags} PARENT_SCOPE)
endfunction()

# repnet_library(NAME [OBJECT] [PUBLIC libraries...] [PRIVATE libraries...])
# A static library of the calling folder's src/, with include/ as its interface.
function(repnet_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OBJECT" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  if(arg_OBJECT)
    add_library(${name} OBJECT ${sources})
  else()
    add_library(${name} STATIC ${sources})
  endif()
  add_library(repnet::${name} ALIAS ${name})
  repnet_configure(${name})
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE src)
  set(private ${arg_PRIVATE} fmt::fmt)
  repnet_link_flags(flags ${private})
  set_target_properties(${name} PROPERTIES REPNET_LINK_FLAGS "${flags}")
  list(TRANSFORM private REPLACE ".+" "$<BUILD_INTERFACE:\\0>")
  list(TRANSFORM flags REPLACE ".+" "$<INSTALL_INTERFACE:\\0>")
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${private} INTERFACE ${flags})
endfunction()
