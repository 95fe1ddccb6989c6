#pragma once

// Shows each zone of a vehicle at its own temperature. Shapes, which vehicles share, say which zone
// each surface is in, and each vehicle's own state says how much each zone gives off.

#include <span>

#include "imager.hpp"
#include "repnet/entity.hpp"
#include "repnet/scene/shape.hpp"
#include "texture_cache.hpp"

namespace repnet::ig {

/// GLSL: `float leaving_radiance(vec3 colour, float sunlit)`.
extern const char* const heat_paint_shader;

/// Sets what a surface that is in no zone inherits.
void set_heat_paint_defaults(osg::StateSet& root);

/// @pre `shape` was built from `model`, and is not yet drawn.
void label_zones(const scene::Shape& shape, const Model& model, std::span<const Zone> zones);

/// The zones that a look shows. A vendor's skin is painted with its heat, so it takes no derived
/// ones.
[[nodiscard]] std::vector<Zone> zones_shown(const Description& description, bool is_infrared_skin);

/// One vehicle's temperatures.
struct Heat {
  std::span<const Zone> zones;
  std::span<const double> kelvin;  ///< For each zone.
  infrared::Activity activity;
  const Assets* assets = nullptr;  ///< For masks.
  bool is_infrared_skin = false;
};

/// Sets a vehicle's own state. Returns the radiance that leaves its brightest surface.
double paint_heat(osg::StateSet& state, const Heat& heat, const Imager& imager,
                  TextureCache& masks);

}  // namespace repnet::ig
