# This folder stands alone: copy it anywhere, and build it against an installed repnet.
cmake_minimum_required(VERSION 3.25)
project(example_host LANGUAGES CXX)

find_package(fmt REQUIRED)
if(NOT TARGET repnet::repnet)
  find_package(repnet REQUIRED)
endif()

add_library(sim_host_example STATIC
  src/host.cpp src/model_files.cpp src/report_fields.cpp src/simulation.cpp)
add_library(repnet::sim_host_example ALIAS sim_host_example)
target_include_directories(sim_host_example PUBLIC include)
target_link_libraries(sim_host_example PUBLIC repnet::repnet PRIVATE fmt::fmt)

add_executable(example_host src/main.cpp)
target_link_libraries(example_host PRIVATE sim_host_example)
set_target_properties(example_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
