add_executable(dis_load dis_load.cpp)
repnet_configure(dis_load)
target_link_libraries(dis_load PRIVATE rep_protocol fmt::fmt)
set_target_properties(dis_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
