file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(make_samples ${sources})
repnet_configure(make_samples)
repnet_optimise_lightly(make_samples)
target_link_libraries(make_samples PRIVATE rep_format fmt::fmt)
# The sources are mostly dimensions, which read better without a suffix on each.
target_compile_options(make_samples PRIVATE -Wno-conversion)
# A step of the build, not a program for build/bin.
set_target_properties(make_samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(name tank helicopter ship jet missile soldier)
  set(folder ${PROJECT_BINARY_DIR}/share/repnet/samples/${name})
  configure_file(${name}/vehicle.toml ${folder}/vehicle.toml COPYONLY)
  add_custom_command(OUTPUT ${folder}/${name}.glb
    COMMAND make_samples ${name} ${folder}/${name}.glb
    DEPENDS make_samples
    COMMENT "Modelling the sample ${name}"
    VERBATIM)
  list(APPEND sample_models ${folder}/${name}.glb)
endforeach()
foreach(scenario exercise.toml night.toml)
  configure_file(${scenario} ${PROJECT_BINARY_DIR}/share/repnet/samples/${scenario} COPYONLY)
endforeach()
add_custom_target(samples ALL DEPENDS ${sample_models})
