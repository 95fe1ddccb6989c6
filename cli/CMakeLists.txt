find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB common_sources CONFIGURE_DEPENDS src/common/*.cpp)
add_library(cli_common STATIC ${common_sources})
repnet_configure(cli_common)
repnet_optimise_lightly(cli_common)
target_include_directories(cli_common PUBLIC src)
target_compile_definitions(cli_common PRIVATE REPNET_VERSION="${PROJECT_VERSION}")
target_link_libraries(cli_common PUBLIC rep_client_lib text_files fmt::fmt
                      PRIVATE CLI11::CLI11 spdlog::spdlog)

# repnet_program(NAME FOLDERS libraries...)
function(repnet_program name folders)
  list(TRANSFORM folders REPLACE ".+" "src/\\0/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${folders})
  add_executable(${name} ${sources})
  repnet_configure(${name})
  repnet_optimise_lightly(${name})
  target_link_libraries(${name} PRIVATE cli_common ${ARGN})
  add_dependencies(programs ${name})
endfunction()

add_custom_target(programs)
if(REPNET_BUILD_LITE)
  repnet_program(repnet "lite;portable" client_tools scenario_files nlohmann_json::nlohmann_json)
  return()
endif()

add_dependencies(programs samples osgdb_rep)
repnet_program(repnet "front;portable" client_tools lhn_gateway scenario_files
               nlohmann_json::nlohmann_json)
repnet_program(repnet-view view image_generator)
repnet_program(repnet-convert convert converters reflection osg_scene rep_mirror)
