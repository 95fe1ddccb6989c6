find_package(Boost 1.74 REQUIRED)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
# xxHash and zstd are for rep_base's objects, which are installed as part of this library.
pkg_check_modules(repnet_format_deps REQUIRED IMPORTED_TARGET GLOBAL
                  libarchive libopusenc libpng libwebp libxxhash libzstd opusfile)

repnet_library(rep_format
  PUBLIC $<BUILD_INTERFACE:rep_base> glm::glm
  PRIVATE Boost::headers meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenSSL::Crypto
          PkgConfig::repnet_format_deps Threads::Threads)
