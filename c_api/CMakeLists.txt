file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(repnet_c SHARED ${sources})
add_library(repnet::c ALIAS repnet_c)
repnet_configure(repnet_c)
target_include_directories(repnet_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(repnet_c PRIVATE REPNET_VERSION="${PROJECT_VERSION}")
target_link_libraries(repnet_c PRIVATE $<BUILD_INTERFACE:rep_client_lib> $<BUILD_INTERFACE:fmt::fmt>)
target_link_options(repnet_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# A sanitizer's runtime comes with the program, not with the library.
if(NOT REPNET_SANITIZE)
  target_link_options(repnet_c PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(repnet_c PROPERTIES
  OUTPUT_NAME repnet EXPORT_NAME c SOVERSION 1 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
