# Two federates on the IEEE 1516-2010 C++ API. This folder stands alone: copy it anywhere, and build
# it against an installed repnet.
cmake_minimum_required(VERSION 3.25)
project(hla_federates LANGUAGES CXX)

set(REPNET_RTI_INCLUDE_DIR "" CACHE PATH "The folder that holds the RTI's RTI/RTI1516.h")
set(REPNET_RTI_LIBRARIES "" CACHE STRING "The RTI's 1516e and fedtime libraries, as a list of files")
set(REPNET_RTI_CXX_STANDARD 14 CACHE STRING "The C++ standard for the RTI's headers")

if(NOT TARGET repnet::repnet)
  find_package(repnet REQUIRED)
endif()

# These include no RTI header, so they are compiled whether or not there is one.
foreach(federate host image_generator)
  add_library(hla_${federate}_logic OBJECT ${federate}.cpp)
  target_link_libraries(hla_${federate}_logic PUBLIC repnet::repnet)
endforeach()

if(NOT REPNET_RTI_INCLUDE_DIR AND NOT REPNET_RTI_LIBRARIES AND NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
if(NOT EXISTS ${REPNET_RTI_INCLUDE_DIR}/RTI/RTI1516.h OR NOT REPNET_RTI_LIBRARIES)
  message(FATAL_ERROR "The federates need an RTI. Set REPNET_RTI_INCLUDE_DIR to the folder that "
                      "holds RTI/RTI1516.h, and REPNET_RTI_LIBRARIES to its libraries.")
endif()

add_library(hla_federate STATIC federate.cpp)
set_target_properties(hla_federate PROPERTIES CXX_STANDARD ${REPNET_RTI_CXX_STANDARD})
target_include_directories(hla_federate SYSTEM PRIVATE ${REPNET_RTI_INCLUDE_DIR})
target_link_libraries(hla_federate PRIVATE ${REPNET_RTI_LIBRARIES})

foreach(federate host image_generator)
  add_executable(hla_${federate})
  target_link_libraries(hla_${federate} PRIVATE hla_${federate}_logic hla_federate)
  set_target_properties(hla_${federate} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
