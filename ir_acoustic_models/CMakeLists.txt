find_path(REPNET_KISSFFT kissfft/kissfft.hh REQUIRED)

repnet_library(ir_acoustic_models PUBLIC rep_format)
target_include_directories(ir_acoustic_models SYSTEM PRIVATE ${REPNET_KISSFFT})
# The mixer's loops need the vectoriser, and its complex products no care for infinities.
if(NOT MSVC)
  set_source_files_properties(src/absorber.cpp src/mixer.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<NOT:$<CONFIG:Debug>>:-O3>;$<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>"
    SKIP_PRECOMPILE_HEADERS ON)
endif()
