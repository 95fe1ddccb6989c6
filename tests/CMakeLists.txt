find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests are many and short, so compiling them takes longer than running them unoptimised.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
repnet_precompile(test_headers HEADERS <glm/glm.hpp> <gtest/gtest.h> LIBRARIES glm::glm GTest::gtest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
repnet_configure(test_support)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC rep_format fmt::fmt GTest::gmock GTest::gtest rapidcheck)
target_compile_definitions(test_support PRIVATE
  REPNET_SOURCE_DIR="${PROJECT_SOURCE_DIR}" REPNET_BUILD_DIR="${PROJECT_BINARY_DIR}")

# repnet_tests(FOLDER [LIBRARIES libraries...] [NEEDS targets...] [SERIAL] [TIMEOUT seconds])
# Builds tests/FOLDER as FOLDER_tests. SERIAL is for tests that keep every core busy.
function(repnet_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SERIAL" "TIMEOUT" "LIBRARIES;NEEDS")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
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

repnet_tests(rep_format LIBRARIES nlohmann_json::nlohmann_json ${REPNET_SQUISH})
repnet_tests(text_files LIBRARIES text_files)
repnet_tests(converters LIBRARIES converters text_files nlohmann_json::nlohmann_json
             NEEDS programs)
repnet_tests(osg_scene LIBRARIES osg_scene lod_generator NEEDS osgdb_rep repnet-convert samples)
repnet_tests(image_generator LIBRARIES image_generator rep_server scenario_files
             PkgConfig::repnet_converter_deps PkgConfig::repnet_format_deps
             NEEDS programs)
repnet_tests(lod_generator LIBRARIES lod_generator)
repnet_tests(ir_acoustic_models LIBRARIES reflection nlohmann_json::nlohmann_json)
repnet_tests(rep_protocol LIBRARIES rep_protocol)
repnet_tests(lhn_gateway LIBRARIES lhn_gateway rep_client_lib)
repnet_tests(c_api LIBRARIES repnet_c rep_protocol)
repnet_tests(adoption NEEDS programs repnet_c TIMEOUT 1200)
repnet_tests(rep_server LIBRARIES rep_client_lib rep_server nlohmann_json::nlohmann_json
             NEEDS repnet)
repnet_tests(sim_host_example LIBRARIES scenario_files)
repnet_tests(end_to_end LIBRARIES rep_protocol nlohmann_json::nlohmann_json NEEDS programs)

# The real clients, hosts, servers and gateways, on a virtual network and clock.
repnet_tests(delivery LIBRARIES rep_client_lib lhn_gateway)
target_include_directories(delivery_tests PRIVATE ../rep_client_lib/src ../rep_server/src
                           ../lhn_gateway/src)
# Every simulated datagram passes through this.
set_source_files_properties(delivery/virtual_lan.cpp PROPERTIES
                            COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

# A program of its own, because it replaces the C library's file functions.
repnet_tests(store_faults LIBRARIES rep_client_lib rep_server ${CMAKE_DL_LIBS})
target_sources(store_faults_tests PRIVATE delivery/programs.cpp delivery/virtual_lan.cpp
               rep_server/peers.cpp rep_server/served.cpp)
target_include_directories(store_faults_tests PRIVATE ../rep_client_lib/src ../rep_server/src)

add_subdirectory(fuzz)
