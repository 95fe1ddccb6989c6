find_package(Boost 1.74 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(repnet_protocol_deps REQUIRED IMPORTED_TARGET GLOBAL
                  geographiclib libcurl libisal libpcap)

repnet_library(rep_protocol
  PUBLIC rep_format
  PRIVATE Boost::headers nlohmann_json::nlohmann_json PkgConfig::repnet_protocol_deps Threads::Threads)
