find_package(OpenSceneGraph 3.6 REQUIRED COMPONENTS osgDB osgSim)
find_package(meshoptimizer REQUIRED)

repnet_library(osg_scene PUBLIC rep_format ${OPENSCENEGRAPH_LIBRARIES}
               PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
target_include_directories(osg_scene SYSTEM PUBLIC ${OPENSCENEGRAPH_INCLUDE_DIRS})

# OSG finds a plug-in by this name, in this folder under any on OSG_LIBRARY_PATH.
add_library(osgdb_rep MODULE plugin/rep_reader.cpp)
repnet_configure(osgdb_rep)
target_link_libraries(osgdb_rep PRIVATE osg_scene fmt::fmt)
# It is loaded into other people's programs, which may have a repnet of another version.
target_link_options(osgdb_rep PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(osgdb_rep PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/osgPlugins-${OPENSCENEGRAPH_VERSION})
