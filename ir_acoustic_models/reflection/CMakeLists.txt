# A target of its own, so that clients, which only look tables up, need no ray tracer.
find_library(REPNET_EMBREE embree3 REQUIRED)

repnet_library(reflection PUBLIC ir_acoustic_models PRIVATE ${REPNET_EMBREE} Threads::Threads)
