find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests are many and short, so compiling them takes longer than running them unoptimised.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
repnet_precompile(test_headers HEADERS <glm/glm.hpp> <gtest/gtest.h> LIBRARIES glm::glm GTest::gtest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp support/${REPNET_SYSTEM}/*.cpp)
add_library(test_support STATIC ${support_sources})
repnet_configure(test_support)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC ir_acoustic_models fmt::fmt GTest::gmock GTest::gtest rapidcheck)
target_compile_definitions(test_support PRIVATE
  REPNET_SOURCE_DIR="${PROJECT_SOURCE_DIR}" REPNET_BUILD_DIR="${PROJECT_BINARY_DIR}")

# repnet_tests(FOLDER [LIBRARIES libraries...] [NEEDS targets...] [SERIAL] [TIMEOUT seconds])
# Builds tests/FOLDER as FOLDER_tests, but for a subfolder named after another system. SERIAL is
# for tests that keep every core busy.
function(repnet_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SERIAL" "TIMEOUT" "LIBRARIES;NEEDS")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(other_systems linux windows)
  list(REMOVE_ITEM other_systems ${REPNET_SYSTEM})
  list(FILTER sources EXCLUDE REGEX "/${folder}/${other_systems}/")
  add_executable(${folder}_tests ${sources})
  repnet_configure(${folder}_tests)
  target_include_directories(${folder}_tests PRIVATE ${PROJECT_SOURCE_DIR}/${folder}/src)
  target_link_libraries(${folder}_tests PRIVATE test_support GTest::gtest_main ${arg_LIBRARIES})
  if(arg_NEEDS)
    add_dependencies(${folder}_tests ${arg_NEEDS})
  endif()
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES
    PROPERTIES TIMEOUT ${arg_TIMEOUT} RUN_SERIAL ${arg_SERIAL} ENVIRONMENT "RC_PARAMS=seed=1278")
endfunction()

# Real clients and hosts, on a virtual network and clock.
add_library(virtual_lan STATIC virtual_lan/programs.cpp virtual_lan/virtual_lan.cpp)
repnet_configure(virtual_lan)
target_include_directories(virtual_lan PUBLIC ../rep_client_lib/src)
target_link_libraries(virtual_lan PUBLIC rep_client_lib test_support)
# Every simulated datagram passes through this.
set_source_files_properties(virtual_lan/virtual_lan.cpp PROPERTIES
                            COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

# What a vendor links.
find_library(REPNET_SQUISH squish REQUIRED)
repnet_tests(rep_format LIBRARIES nlohmann_json::nlohmann_json ${REPNET_SQUISH})
repnet_tests(rep_protocol LIBRARIES rep_protocol)
repnet_tests(rep_client_lib LIBRARIES client_tools virtual_lan)
target_include_directories(rep_client_lib_tests PRIVATE ../rep_client_lib/tools/src)
repnet_tests(c_api LIBRARIES repnet_c rep_protocol)
if(NOT REPNET_BUILD_TOOLS)
  return()
endif()

repnet_tests(text_files LIBRARIES text_files)
repnet_tests(converters LIBRARIES converters text_files nlohmann_json::nlohmann_json
             NEEDS programs)
repnet_tests(osg_scene LIBRARIES osg_scene lod_generator NEEDS osgdb_rep repnet-convert samples)
repnet_tests(rep_mirror LIBRARIES rep_mirror text_files nlohmann_json::nlohmann_json
             NEEDS repnet repnet-convert)
target_sources(rep_mirror_tests PRIVATE end_to_end/watching.cpp)
repnet_tests(image_generator LIBRARIES image_generator rep_server scenario_files
             PkgConfig::repnet_converter_deps PkgConfig::repnet_png
             NEEDS programs)
repnet_tests(lod_generator LIBRARIES lod_generator)
repnet_tests(ir_acoustic_models LIBRARIES reflection nlohmann_json::nlohmann_json)
repnet_tests(lhn_gateway LIBRARIES lhn_gateway rep_client_lib)
repnet_tests(adoption NEEDS programs repnet_c example_senses TIMEOUT 1200)
repnet_tests(rep_server LIBRARIES rep_client_lib rep_server nlohmann_json::nlohmann_json
             NEEDS repnet)
repnet_tests(sim_host_example LIBRARIES scenario_files)
repnet_tests(end_to_end LIBRARIES rep_protocol nlohmann_json::nlohmann_json NEEDS programs)

# The real clients, hosts, servers and gateways, on a virtual network and clock.
repnet_tests(delivery LIBRARIES virtual_lan lhn_gateway)
target_include_directories(delivery_tests PRIVATE ../rep_server/src ../lhn_gateway/src)

# A program of its own, because it replaces the C library's file functions.
repnet_tests(store_faults LIBRARIES virtual_lan rep_server ${CMAKE_DL_LIBS})
target_sources(store_faults_tests PRIVATE delivery/virtual_server.cpp
               rep_server/peers.cpp rep_server/served.cpp)
target_include_directories(store_faults_tests PRIVATE ../rep_server/src)

add_subdirectory(fuzz)
