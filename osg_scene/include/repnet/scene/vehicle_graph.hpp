#pragma once

#include <osg/Group>

#include "repnet/representation.hpp"
#include "repnet/scene/selection.hpp"

namespace repnet::scene {

/// A whole vehicle in the nodes that OpenFlight models have, for any OSG program to draw: a switch
/// of states, in each an LOD of levels, and in each of those a tree of DOFs, which carry triangles
/// and light points under a switch for each appearance field that changes them. `@dis` comments say
/// what the switches, their children and the DOFs mean. Geometry that repeats is shared.
///
/// A selected state leaves out the other states, and a selected level the other levels. With both,
/// or with an appearance, there is one look and no switch at all.
Result<osg::ref_ptr<osg::Group>> make_vehicle_graph(const Representation& representation,
                                                    const Selection& selection = {},
                                                    const Limits& limits = {});

}  // namespace repnet::scene
