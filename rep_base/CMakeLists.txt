find_package(Boost 1.74 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
pkg_check_modules(repnet_base_deps REQUIRED IMPORTED_TARGET GLOBAL libxxhash libzstd)

# Its objects go into librep_format.a, so that a link line written for release 1 needs no more.
repnet_library(rep_base OBJECT
  PRIVATE Boost::headers nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::repnet_base_deps)
