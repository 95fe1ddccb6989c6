find_path(REPNET_MUSTACHE kainjow/mustache.hpp REQUIRED)

repnet_library(rep_mirror PUBLIC rep_client_lib osg_scene
               PRIVATE text_files nlohmann_json::nlohmann_json)
target_include_directories(rep_mirror SYSTEM PRIVATE ${REPNET_MUSTACHE})
