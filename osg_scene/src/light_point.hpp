#pragma once

#include <osgSim/LightPointNode>

#include "repnet/features.hpp"

namespace repnet::scene {

/// The light as one point, in the vehicle's axes. It has a ConeSector unless it is seen all round.
/// If it flashes, its sequence is a dark pulse and then a lit one, as OpenFlight has it.
[[nodiscard]] osg::ref_ptr<osgSim::LightPointNode> make_light_point(const Light& light);

}  // namespace repnet::scene
