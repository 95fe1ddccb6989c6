#pragma once

#include <functional>
#include <osg/Image>
#include <osg/StateSet>

#include "scene/source_maps.hpp"

namespace repnet::convert {

/// Gives an image's position in Scene::textures.
using TextureIndexer = std::function<std::uint32_t(const osg::Image&)>;

/// What OpenGL's state says about how vertices become colours.
struct OsgShading {
  Surface surface;                   ///< With no geometry and no maps.
  std::vector<SourceMap> maps;       ///< Each one's channel is its texture unit.
  std::vector<std::string> dropped;  ///< As in Node.
  bool vertex_colours = true;
  bool flat = false;
  bool shows_clockwise = false;
};

[[nodiscard]] OsgShading read_osg_state(const osg::StateSet& state, const TextureIndexer& index_of);

}  // namespace repnet::convert
