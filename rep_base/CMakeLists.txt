pkg_check_modules(repnet_base_deps REQUIRED IMPORTED_TARGET GLOBAL libxxhash libzstd)

# Its objects go into librep_format.a, so that a link line written for release 1 needs no more.
repnet_library(rep_base OBJECT
  PRIVATE Boost::headers nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::repnet_base_deps)

set(platform_sources files.cpp process.cpp sockets.cpp)
list(TRANSFORM platform_sources PREPEND platform/${REPNET_SYSTEM}/)
target_sources(rep_base PRIVATE ${platform_sources})
# The system's headers stay out of the other sources.
set_source_files_properties(${platform_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
