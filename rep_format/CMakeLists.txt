find_package(meshoptimizer REQUIRED)
find_path(REPNET_STB stb/stb_dxt.h REQUIRED)
# xxHash and zstd are for rep_base's objects, which are installed as part of this library.
pkg_check_modules(repnet_format_deps REQUIRED IMPORTED_TARGET GLOBAL
                  libarchive libwebp libxxhash libzstd opusfile)
repnet_feature(png libpng "Write PNG, for encode_png() and to_plain_glb()")
repnet_feature(opus_encoder libopusenc "Encode sound, for encode_sound()")

repnet_library(rep_format
  PUBLIC $<BUILD_INTERFACE:rep_base> glm::glm
  PRIVATE Boost::headers meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenSSL::Crypto
          ${png_libraries} ${opus_encoder_libraries} PkgConfig::repnet_format_deps Threads::Threads)
target_sources(rep_format PRIVATE ${png_sources} ${opus_encoder_sources})
target_include_directories(rep_format SYSTEM PRIVATE ${REPNET_STB})
target_link_libraries(rep_format PUBLIC ${REPNET_SYSTEM_LIBRARIES})
