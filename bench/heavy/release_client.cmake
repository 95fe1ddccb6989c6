# Read into release 1's project, to build the same client against its library.
add_executable(heavy_client ${CMAKE_CURRENT_LIST_DIR}/client.cpp)
target_link_libraries(heavy_client PRIVATE repnet::repnet)
set_target_properties(heavy_client PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
