# The examples stand alone. They are built here too, so that the warnings and the linter see them.
add_executable(example_cpp cpp/receive.cpp)
target_link_libraries(example_cpp PRIVATE repnet::repnet)
add_executable(example_c c/receive.c)
target_link_libraries(example_c PRIVATE repnet::c)
foreach(example example_cpp example_c)
  repnet_configure(${example})
  set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
