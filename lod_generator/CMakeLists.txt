find_package(meshoptimizer REQUIRED)

repnet_library(lod_generator PUBLIC rep_format PRIVATE meshoptimizer::meshoptimizer)

# The rasteriser's loops are vectorised only at -O3, and square roots only without errno.
target_compile_options(lod_generator PRIVATE $<$<CONFIG:Release>:-O3> -fno-math-errno)
set_target_properties(lod_generator PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
