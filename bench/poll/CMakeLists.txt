add_executable(poll_bench poll_bench.cpp)
repnet_configure(poll_bench)
target_link_libraries(poll_bench PRIVATE repnet::repnet fmt::fmt)
set_target_properties(poll_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
