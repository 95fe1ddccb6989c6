#pragma once

#include <functional>
#include <osg/Geometry>

#include "scene/scene.hpp"

namespace repnet::convert {

/// Gives an image's position in Scene::textures.
using TextureIndexer = std::function<std::uint32_t(const osg::Image&)>;

/// Gives the builder's open node what fixed-function OpenGL would draw of `geometry` in `state`.
Result<> add_osg_geometry(osg::Geometry& geometry, const osg::StateSet& state,
                          const TextureIndexer& index_of, SceneBuilder& builder);

}  // namespace repnet::convert
