find_package(meshoptimizer REQUIRED)

repnet_library(lod_generator PUBLIC rep_format PRIVATE meshoptimizer::meshoptimizer)
