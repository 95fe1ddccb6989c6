# A target of its own, so that clients, which only look tables up, need no ray tracer.
find_library(REPNET_EMBREE NAMES embree4 embree3 REQUIRED)
string(REGEX MATCH "embree[34][^/]*$" embree_file ${REPNET_EMBREE})
string(SUBSTRING ${embree_file} 0 7 embree_version)

repnet_library(reflection PUBLIC ir_acoustic_models PRIVATE ${REPNET_EMBREE} Threads::Threads)
target_include_directories(reflection PRIVATE ${embree_version})
