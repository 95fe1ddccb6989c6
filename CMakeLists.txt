cmake_minimum_required(VERSION 3.25)
project(repnet VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Distributed vehicle representations for DIS exercises")

include(CMakeDependentOption)
cmake_dependent_option(REPNET_BUILD_TOOLS "Build the programs, which need Assimp and OpenSceneGraph"
                       ${PROJECT_IS_TOP_LEVEL} LINUX OFF)
cmake_dependent_option(REPNET_BUILD_LITE "Build a program that only hosts, watches and checks" OFF
                       "NOT REPNET_BUILD_TOOLS" OFF)
option(REPNET_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(REPNET_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL}
                       REPNET_BUILD_TOOLS OFF)
option(REPNET_INSTALL "Add the rules for cmake --install and CPack" ${PROJECT_IS_TOP_LEVEL})
option(REPNET_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" ${PROJECT_IS_TOP_LEVEL})
set(REPNET_COMPILE_SEPARATELY "" CACHE STRING
    "Targets to compile file by file, which is quicker while editing them, or 'all'")

include(GNUInstallDirs)
include(cmake/toolchain.cmake)
include(cmake/system.cmake)
include(cmake/sanitizers.cmake)
include(cmake/build_speed.cmake)
include(cmake/targets.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
if(POLICY CMP0167)
  cmake_policy(SET CMP0167 OLD)  # conda-forge's Boost headers come with no CMake package.
endif()
find_package(Boost 1.74 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

repnet_precompile(repnet_headers HEADERS <glm/glm.hpp> LIBRARIES glm::glm)

# What a vendor links. A folder uses only the folders above it.
add_subdirectory(rep_base)
add_subdirectory(rep_format)
add_subdirectory(ir_acoustic_models)
add_subdirectory(rep_protocol)
add_subdirectory(rep_client_lib)
add_subdirectory(c_api)

if(REPNET_BUILD_TOOLS OR REPNET_BUILD_LITE)
  add_subdirectory(rep_base/text_files)
  add_subdirectory(sim_host_example)
  # That folder knows nothing of this build, so that vendors can copy it.
  repnet_configure(sim_host_example)
  repnet_configure(example_host)
  add_subdirectory(scenario_files)
endif()

if(REPNET_BUILD_TOOLS)
  add_subdirectory(ir_acoustic_models/reflection)
  add_subdirectory(lod_generator)
  add_subdirectory(osg_scene)
  add_subdirectory(rep_mirror)
  add_subdirectory(converters)
  add_subdirectory(rep_server)
  add_subdirectory(lhn_gateway)
  add_subdirectory(image_generator)
  add_subdirectory(samples)
endif()

if(REPNET_BUILD_TOOLS OR REPNET_BUILD_LITE)
  add_subdirectory(cli)
endif()

if(REPNET_INSTALL)
  add_subdirectory(packaging)
endif()

if(REPNET_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

if(REPNET_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
