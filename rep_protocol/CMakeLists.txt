pkg_check_modules(repnet_protocol_deps REQUIRED IMPORTED_TARGET GLOBAL geographiclib libcurl libisal)
repnet_feature(capture libpcap "Replay and record packet captures")

repnet_library(rep_protocol
  PUBLIC rep_format
  PRIVATE Boost::headers nlohmann_json::nlohmann_json ${capture_libraries}
          PkgConfig::repnet_protocol_deps Threads::Threads)
target_sources(rep_protocol PRIVATE ${capture_sources})
target_compile_definitions(rep_protocol PRIVATE CURL_DISABLE_DEPRECATION)
