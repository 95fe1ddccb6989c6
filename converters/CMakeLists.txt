find_package(assimp REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(pugixml REQUIRED)
# Debian's .pc files for these two name folders that are not there.
find_library(REPNET_DRACO draco REQUIRED)
find_library(REPNET_SQUISH squish REQUIRED)
# Debian's Draco exports an old, slow stb_image of its own, so stb must come before it, and before
# Assimp, which brings it in.
pkg_check_modules(repnet_converter_deps REQUIRED IMPORTED_TARGET GLOBAL
                  stb libarchive openscenegraph-osgDB openscenegraph-osgSim sndfile)

repnet_library(converters
  PUBLIC rep_format
  PRIVATE lod_generator reflection text_files PkgConfig::repnet_converter_deps ${REPNET_DRACO}
          assimp::assimp nlohmann_json::nlohmann_json pugixml::pugixml Boost::headers meshoptimizer::meshoptimizer
          OpenSSL::Crypto ${REPNET_SQUISH} Threads::Threads)

configure_file(vehicle.schema.json ${PROJECT_BINARY_DIR}/share/repnet/vehicle.schema.json COPYONLY)
