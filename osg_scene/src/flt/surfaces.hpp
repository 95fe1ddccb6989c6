#pragma once

#include <osg/Geometry>

#include "flt/palettes.hpp"

namespace repnet::scene::flt {

/// Appends an object that holds the geometry's triangles. @pre It is from a ShapeBuilder.
void write_object(const osg::Geometry& geometry, FltGeometry kind, Palettes& palettes, Bytes& file);

}  // namespace repnet::scene::flt
