find_package(Boost 1.74 REQUIRED)
pkg_check_modules(repnet_protocol_deps REQUIRED IMPORTED_TARGET GLOBAL geographiclib libisal libpcap)

repnet_library(rep_protocol
  PUBLIC rep_format
  PRIVATE Boost::headers PkgConfig::repnet_protocol_deps Threads::Threads)
