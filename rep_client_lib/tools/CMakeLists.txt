# What `repnet doctor` and `repnet announce` are made of. It reuses the client's and the publisher's
# parts, and is a target of its own so that vendors do not link it.
repnet_library(client_tools PUBLIC rep_client_lib)
target_include_directories(client_tools PRIVATE ../src)
