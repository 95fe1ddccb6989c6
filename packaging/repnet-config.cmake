# Gives repnet::repnet, the C++ API, and repnet::c, the C API.
include(CMakeFindDependencyMacro)
find_dependency(glm)
include(${CMAKE_CURRENT_LIST_DIR}/repnet-targets.cmake)
