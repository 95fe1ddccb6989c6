add_subdirectory(poll)
if(REPNET_BUILD_TOOLS)
  add_subdirectory(lod)
endif()
