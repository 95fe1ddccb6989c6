#pragma once

#include <osg/Group>

#include "repnet/scene/export.hpp"

namespace repnet::scene::flt {

/// A graph from make_vehicle_graph() as OpenFlight 16.1, with its textures named after `stem`.
/// OSG's own writer has no instances and no light points, and repeats a shared vertex.
Result<Draft> write(const osg::Group& graph, std::string_view stem, FltGeometry kind,
                    const Limits& limits);

}  // namespace repnet::scene::flt
