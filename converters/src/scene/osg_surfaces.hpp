#pragma once

#include <osg/Geometry>

#include "scene/osg_state.hpp"
#include "scene/scene.hpp"

namespace repnet::convert {

/// Gives the builder's open node what fixed-function OpenGL would draw of `geometry` in `state`.
Result<> add_osg_geometry(osg::Geometry& geometry, const osg::StateSet& state,
                          const TextureIndexer& index_of, SceneBuilder& builder);

}  // namespace repnet::convert
