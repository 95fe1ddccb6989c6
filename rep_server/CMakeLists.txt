find_package(Boost 1.74 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(SQLite3 REQUIRED)

set(REPNET_THREE_FOLDER /usr/share/javascript/three
    CACHE PATH "Where the server finds three.js (libjs-three), for the console's preview")

repnet_library(rep_server
  PUBLIC rep_protocol
  PRIVATE ir_acoustic_models text_files Boost::headers nlohmann_json::nlohmann_json OpenSSL::SSL
          SQLite::SQLite3 Threads::Threads)
target_compile_definitions(rep_server PRIVATE REPNET_THREE_FOLDER="${REPNET_THREE_FOLDER}")
target_include_directories(rep_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The console's files, as string constants. Made while configuring, so that the linter finds them.
set(rows "")
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/console
     console/*.html console/*.css console/*.js)
foreach(name ${names})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS console/${name})
  file(READ console/${name} text)
  string(APPEND rows "{\"/${name}\", R\"file(${text})file\"},\n")
endforeach()
file(CONFIGURE OUTPUT console_files.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
#include <utility>
inline constexpr std::pair<std::string_view, std::string_view> console_files[] = {
@rows@};
]])
