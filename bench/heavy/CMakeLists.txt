pkg_check_modules(heavy_bench_stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(heavy_bench_peers REQUIRED IMPORTED_TARGET libwebp)

repnet_bench(heavy_client client.cpp)
repnet_bench(heavy_stock stock.cpp)
repnet_bench(heavy_vehicle vehicle.cpp PkgConfig::heavy_bench_stb)
repnet_bench(heavy_decode decode.cpp ${REPNET_DRACO} PkgConfig::heavy_bench_peers)
target_sources(heavy_decode PRIVATE peer_gltf.cpp)
# The peer's code is compiled here, and does not pay for our checks of each index.
set_source_files_properties(peer_gltf.cpp PROPERTIES
  COMPILE_OPTIONS -U_GLIBCXX_ASSERTIONS SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
