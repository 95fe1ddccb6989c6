#pragma once

#include <osgSim/LightPointNode>

#include "scene/scene.hpp"

namespace repnet::convert {

void add_light_points(const osgSim::LightPointNode& source, Node& node);

}  // namespace repnet::convert
