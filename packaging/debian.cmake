set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The repnet project" CACHE STRING "The packages' Maintainer field")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL server tools dev)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION net)

set(CPACK_DEBIAN_SERVER_DESCRIPTION
    "The repnet command, with the server, the host and the headless client. It needs no OpenGL.")

set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS libjs-three)  # For the console's preview.

set(CPACK_DEBIAN_TOOLS_DESCRIPTION
    "The model converter, the viewer, the OpenSceneGraph plug-in and the sample vehicles.")
# These are loaded at run time, so no scan of the programs finds them.
set(CPACK_DEBIAN_TOOLS_PACKAGE_DEPENDS
    "repnet-server (= ${PROJECT_VERSION}), fonts-dejavu-core, libegl-mesa0, libgl1-mesa-dri")

set(CPACK_DEBIAN_DEV_DESCRIPTION "The C++ and C libraries for image generators and hosts.")
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/dev/triggers)
# What the static libraries link with.
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
    libarchive-dev libcurl4-openssl-dev libfmt-dev libgeographiclib-dev libglm-dev libisal-dev
    libmeshoptimizer-dev libopusenc-dev libopusfile-dev
    libpcap-dev libpng-dev libssl-dev libwebp-dev libxxhash-dev libzstd-dev)
list(JOIN CPACK_DEBIAN_DEV_PACKAGE_DEPENDS ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS)

include(CPack)
