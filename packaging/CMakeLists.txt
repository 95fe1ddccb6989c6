# Installation, in the three components that become the Debian packages.
include(CMakePackageConfigHelpers)

set(libraries rep_client_lib rep_protocol ir_acoustic_models rep_format)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/repnet)

install(TARGETS repnet_cpp repnet_c ${libraries} EXPORT repnet
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT dev
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT dev
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(folder c_api rep_base ${libraries})
  # What is in lan/ and detail/ is shared by repnet's own programs, and is not a promise.
  install(DIRECTORY ../${folder}/include/ TYPE INCLUDE COMPONENT dev
          PATTERN lan EXCLUDE PATTERN detail EXCLUDE)
endforeach()
install(DIRECTORY ../examples/c ../examples/cpp ../examples/csharp ../examples/hla
        ../sim_host_example
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples COMPONENT dev)
install(DIRECTORY ../bindings/csharp/Repnet DESTINATION ${CMAKE_INSTALL_DATADIR}/repnet/csharp
        COMPONENT dev)

install(EXPORT repnet NAMESPACE repnet:: FILE repnet-targets.cmake
        DESTINATION ${package_folder} COMPONENT dev)
write_basic_package_version_file(repnet-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES repnet-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/repnet-config-version.cmake
        DESTINATION ${package_folder} COMPONENT dev)

set(link_flags)
foreach(library ${libraries})
  get_target_property(flags ${library} REPNET_LINK_FLAGS)
  list(APPEND link_flags ${flags})
endforeach()
list(REMOVE_DUPLICATES link_flags)
list(JOIN link_flags " " link_flags)
file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" prefix_from_pc ${prefix_from_pc})
foreach(name repnet repnet-c)
  configure_file(${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT dev)
endforeach()

if(REPNET_BUILD_LITE)
  install(TARGETS repnet RUNTIME COMPONENT server)
endif()
if(NOT REPNET_BUILD_TOOLS)
  return()
endif()

install(TARGETS repnet RUNTIME COMPONENT server)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT server)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT server)
install(FILES completion.bash RENAME repnet COMPONENT server
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completion.zsh RENAME _repnet COMPONENT server
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)

install(FILES ../rep_server/service/repnet-server.service DESTINATION lib/systemd/system
        COMPONENT server)
install(FILES ../rep_server/service/server.toml DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT server)

install(TARGETS repnet-convert repnet-view RUNTIME COMPONENT tools)
get_target_property(plugin_folder osgdb_rep LIBRARY_OUTPUT_DIRECTORY)
cmake_path(GET plugin_folder FILENAME plugin_folder)
install(TARGETS osgdb_rep LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/${plugin_folder}
        COMPONENT tools)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/repnet DESTINATION share COMPONENT tools)

include(debian.cmake)
