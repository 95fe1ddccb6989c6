repnet_library(rep_client_lib PUBLIC ir_acoustic_models rep_protocol)
add_subdirectory(tools EXCLUDE_FROM_ALL)

# The one name that vendors link, whatever libraries stand behind it.
add_library(repnet_cpp INTERFACE)
add_library(repnet::repnet ALIAS repnet_cpp)
target_link_libraries(repnet_cpp INTERFACE rep_client_lib)
set_target_properties(repnet_cpp PROPERTIES EXPORT_NAME repnet)
