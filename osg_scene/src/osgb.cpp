#include "osgb.hpp"

#include <osgDB/Registry>
#include <sstream>

namespace repnet::scene {

Result<Bytes> to_osgb(const osg::Node& graph) {
  const osgDB::ReaderWriter* writer =
      osgDB::Registry::instance()->getReaderWriterForExtension("osgb");
  if (writer == nullptr) {
    return Error{.code = Errc::unsupported,
                 .cause = "OpenSceneGraph has no plug-in for .osgb files",
                 .remedy = "install its plug-ins, or add their folder to OSG_LIBRARY_PATH"};
  }
  const osg::ref_ptr<osgDB::Options> options = new osgDB::Options{"WriteImageHint=IncludeData"};
  options->setPluginStringData("fileType", "Binary");
  std::ostringstream stream;
  if (const auto result = writer->writeNode(graph, stream, options); !result.success()) {
    return Error{.code = Errc::io,
                 .cause = "OpenSceneGraph's .osgb writer failed: " + result.statusMessage(),
                 .remedy = "try another format"};
  }
  return to_bytes(as_bytes(stream.view()));
}

}  // namespace repnet::scene
