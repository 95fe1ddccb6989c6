#pragma once

#include "scene/surface.hpp"

namespace repnet::convert {

/// Calls `visit` with each position in Scene::textures that a Surface, const or not, holds.
void for_each_texture_slot(auto& surface, auto visit) {
  if (surface.material.texture) visit(*surface.material.texture);
  for (auto& map : surface.material.maps) visit(map.slot);
  if (surface.opacity_map) visit(*surface.opacity_map);
  for (auto& raw : surface.raw_maps) visit(raw.map.slot);
  for (auto& slot : surface.other_maps) visit(slot);
}

}  // namespace repnet::convert
