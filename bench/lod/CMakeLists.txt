find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(lod_bench_osg REQUIRED IMPORTED_TARGET openscenegraph-osgUtil)

# Not in build/bin, which is for the product.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(tool IN ITEMS silhouette reference rivals)
  add_executable(lod_${tool} ${tool}.cpp)
  repnet_configure(lod_${tool})
endforeach()
target_link_libraries(lod_silhouette PRIVATE assimp::assimp)
target_link_libraries(lod_reference PRIVATE assimp::assimp)
target_link_libraries(lod_rivals PRIVATE
  lod_generator fmt::fmt meshoptimizer::meshoptimizer PkgConfig::lod_bench_osg)
