#include "import/flatten.hpp"

#include <algorithm>
#include <utility>

namespace repnet::convert {
namespace {

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

Mesh flatten(const View& view, const PartMap& parts, const ZoneMap& zones,
             ImageCache& image_cache) {
  Mesh mesh;
  // Material, part, zone, and whether there are normals and colours.
  std::map<
      std::tuple<std::uint32_t, std::optional<PartIndex>, std::optional<ZoneIndex>, bool, bool>,
      std::size_t>
      places;
  for (std::size_t node = 0; node < view.nodes.size(); ++node) {
    if (!view.nodes[node]) continue;
    for (const Surface& surface : view.scene->nodes[node].surfaces) {
      const Primitive& source = surface.geometry;
      if (source.indices.empty()) continue;
      Material material = image_cache.material_for(*view.scene, surface);
      const bool varies =
          std::ranges::adjacent_find(source.colours, std::not_equal_to{}) != source.colours.end();
      if (!varies && !source.colours.empty()) material.colour *= source.colours.front();
      if (material.alpha == Material::Alpha::opaque) material.colour.a = 1;
      if (material.transmission) {
        const float factor = std::exchange(material.transmission, std::nullopt)->factor;
        if (factor > 0 || material.map(Material::Map::Kind::transmission) != nullptr)
          material.make_transmissive(factor);
      }

      const auto slot = static_cast<std::uint32_t>(std::ranges::find(mesh.materials, material) -
                                                   mesh.materials.begin());
      if (slot == mesh.materials.size()) mesh.materials.push_back(material);
      const std::optional<ZoneIndex> zone = zones.zone_of(node, material);
      const auto [place, is_new] = places.try_emplace(
          {slot, parts[node], zone, source.normals.empty(), varies}, mesh.primitives.size());
      if (is_new) mesh.primitives.push_back({.material = slot, .part = parts[node], .zone = zone});

      Primitive& out = mesh.primitives[place->second];
      const auto first = static_cast<std::uint32_t>(out.positions.size());
      for (const std::uint32_t index : source.indices) out.indices.push_back(first + index);
      append(out.positions, source.positions);
      append(out.normals, source.normals);
      if (material.reads_uv_set(0)) append(out.uvs, source.uvs);
      if (material.reads_uv_set(1)) append(out.second_uvs, source.second_uvs);
      if (varies) append(out.colours, source.colours);
    }
  }
  return mesh;
}

}  // namespace repnet::convert
