#pragma once

#include <osg/Node>
#include <string>
#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"

namespace repnet::scene {

struct SideFile {
  std::string name;  ///< With no folder.
  Bytes content;
};

/// A model file that is not yet on disk, and the files that belong beside it.
struct Draft {
  Bytes content;
  std::vector<SideFile> beside;
};

/// Textures are inside it.
Result<Draft> to_osgb(const osg::Node& graph);

/// Each texture becomes an SGI image and an attribute file, with names made from `stem`. The
/// graph's images are renamed on the way.
Result<Draft> to_openflight(osg::Node& graph, std::string_view stem);

}  // namespace repnet::scene
