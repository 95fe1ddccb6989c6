find_package(OpenSceneGraph 3.6 REQUIRED COMPONENTS osgGA osgUtil osgViewer)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(ALSA REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(Freetype REQUIRED)

repnet_library(image_generator
  PUBLIC rep_client_lib osg_scene
  PRIVATE ${OPENSCENEGRAPH_LIBRARIES} OpenGL::EGL OpenGL::GL Fontconfig::Fontconfig
          Freetype::Freetype ALSA::ALSA)
