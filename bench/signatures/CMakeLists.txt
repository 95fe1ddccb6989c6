# Not in build/bin, which is for the product.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(signatures_bench signatures.cpp)
repnet_configure(signatures_bench)
target_link_libraries(signatures_bench PRIVATE reflection fmt::fmt)
