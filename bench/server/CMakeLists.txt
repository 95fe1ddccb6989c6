# Not in build/bin, which is for the product.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(server_stock stock.cpp)
repnet_configure(server_stock)
target_link_libraries(server_stock PRIVATE rep_format fmt::fmt)
