#pragma once

#include <osgSim/DOFTransform>

#include "repnet/part.hpp"

namespace repnet::scene {

/// The part as a DOF at rest, with no children. As in OpenFlight, what goes under it stays in the
/// vehicle's axes. Its own axes are turned so that heading is minus DIS azimuth, pitch is elevation
/// and roll is rotation, however the part is mounted.
[[nodiscard]] osg::ref_ptr<osgSim::DOFTransform> make_dof(const Part& part);

}  // namespace repnet::scene
