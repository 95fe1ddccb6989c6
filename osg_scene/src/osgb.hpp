#pragma once

#include <osg/Node>

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"

namespace repnet::scene {

/// With its textures inside. It goes into memory, since OSG's writers miss a full disk.
Result<Bytes> to_osgb(const osg::Node& graph);

}  // namespace repnet::scene
