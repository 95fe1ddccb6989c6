#pragma once

#include "scene/surface.hpp"

namespace repnet::convert {

/// Calls `visit` with each position in Scene::textures that a Surface, const or not, holds.
template <class Surface, class Visit>
void for_each_texture_slot(Surface& surface, Visit visit) {
  if (surface.material.texture) visit(*surface.material.texture);
  for (auto& map : surface.material.maps) visit(map.slot);
  if (surface.opacity_map) visit(*surface.opacity_map);
  for (auto& raw : surface.raw_maps) visit(raw.map.slot);
  for (auto& slot : surface.other_maps) visit(slot);
  for (auto& variant : surface.variants) for_each_texture_slot<Surface, Visit>(variant, visit);
}

}  // namespace repnet::convert
