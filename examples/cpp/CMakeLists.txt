cmake_minimum_required(VERSION 3.25)
project(receive LANGUAGES CXX)

if(REPNET_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(repnet GIT_REPOSITORY ${REPNET_GIT_URL} GIT_TAG ${REPNET_GIT_TAG})
  FetchContent_MakeAvailable(repnet)
else()
  find_package(repnet REQUIRED)
endif()

add_executable(receive receive.cpp)
target_link_libraries(receive PRIVATE repnet::repnet)
