#pragma once

#include <osg/Program>

namespace repnet::ig {

// Pixels across the two shadow maps. The one seen from overhead is coarse, to shade softly.
inline constexpr int sun_map_side = 2048;
inline constexpr int sky_map_side = 128;

/// How many beams light the scene. Each costs time at every pixel.
inline constexpr unsigned most_beams = 8;

/// Lights the nodes that scene::ShapeBuilder makes for Shading::linear.
[[nodiscard]] osg::ref_ptr<osg::Program> vehicle_program();

/// Draws the same nodes into a shadow map.
[[nodiscard]] osg::ref_ptr<osg::Program> shadow_program();

/// Paints sky and ground on a square from (-1, -1) to (1, 1), which it stretches over the picture.
[[nodiscard]] osg::ref_ptr<osg::Program> backdrop_program();

/// Draws a texture, unlit, times the vertex colour. In infrared only its alpha counts.
[[nodiscard]] osg::ref_ptr<osg::Program> particle_program();

/// Draws a texture, unlit, times the uniform `vec4 ink`.
[[nodiscard]] osg::ref_ptr<osg::Program> overlay_program();

}  // namespace repnet::ig
