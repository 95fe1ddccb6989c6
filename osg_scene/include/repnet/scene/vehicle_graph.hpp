#pragma once

#include <osg/Group>

#include "repnet/representation.hpp"
#include "repnet/scene/selection.hpp"

namespace repnet::scene {

/// A whole vehicle in the nodes that OpenFlight models have, for any OSG program to draw: a switch
/// of states, in each an LOD of levels, and in each of those a tree of DOFs. `@dis` comments say
/// what the switch, the states and the DOFs mean. A selected state or appearance leaves out the
/// switch and the other states; a selected level does the same for the LOD.
Result<osg::ref_ptr<osg::Group>> make_vehicle_graph(const Representation& representation,
                                                    const Selection& selection = {},
                                                    const Limits& limits = {});

}  // namespace repnet::scene
