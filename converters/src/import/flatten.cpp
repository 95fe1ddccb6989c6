#include "import/flatten.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "assemble/state_table.hpp"
#include "repnet/appearance_fields.hpp"

namespace repnet::convert {
namespace {

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

class MeshGatherer {
 public:
  /// @param place The surface's part, zone and switch, with no geometry.
  void add(const Surface& surface, const Material& material, Primitive place) {
    const Primitive& source = surface.geometry;
    const bool varies = has_vertex_colours(surface);
    place.material = static_cast<std::uint32_t>(place_of(material, mesh.materials));
    const auto [known, is_new] = places_.try_emplace(
        {place.material, place.part, place.zone, place.shown_by, source.normals.empty(), varies},
        mesh.primitives.size());
    if (is_new) mesh.primitives.push_back(std::move(place));

    Primitive& out = mesh.primitives[known->second];
    const auto first = static_cast<std::uint32_t>(out.positions.size());
    for (const std::uint32_t index : source.indices) out.indices.push_back(first + index);
    append(out.positions, source.positions);
    append(out.normals, source.normals);
    append(out.influences, source.influences);
    if (material.reads_uv_set(0)) append(out.uvs, source.uvs);
    if (material.reads_uv_set(1)) append(out.second_uvs, source.second_uvs);
    if (varies) append(out.colours, source.colours);
  }

  Mesh mesh;

 private:
  /// Material, part, zone, switch, and whether there are normals and colours.
  using Key = std::tuple<std::uint32_t, std::optional<PartIndex>, std::optional<ZoneIndex>,
                         std::optional<SwitchIndex>, bool, bool>;
  std::map<Key, std::size_t> places_;
};

}  // namespace

bool is_addition(const Node& node, const EntityType& type) {
  return node.shown_by && !any_holds(node.shown_by->when, appearance::at_rest(type));
}

FlatView flatten(const View& view, const PartMap& parts, const ZoneMap& zones, Painter& painter,
                 Description& description) {
  MeshGatherer at_rest;
  std::map<SwitchIndex, MeshGatherer> additions;
  for (std::size_t i = 0; i < view.nodes.size(); ++i) {
    if (!view.nodes[i]) continue;
    const Node& node = view.scene->nodes[i];
    for (const Surface& surface : node.surfaces) {
      if (surface.geometry.indices.empty()) continue;
      const Material material = painter.material_for(*view.scene, surface);
      Primitive place{.part = parts[i], .zone = zones.zone_of(i, surface.material)};
      if (node.shown_by)
        place.shown_by = static_cast<SwitchIndex>(place_of(*node.shown_by, description.switches));
      // An addition names no switch, so that switches with the same geometry share its blob.
      MeshGatherer& into = is_addition(node, description.conditions_type())
                               ? additions[*std::exchange(place.shown_by, std::nullopt)]
                               : at_rest;
      into.add(surface, material, std::move(place));
    }
  }

  FlatView flat{std::move(at_rest.mesh)};
  for (auto& [index, gatherer] : additions) flat.additions[index] = std::move(gatherer.mesh);
  return flat;
}

}  // namespace repnet::convert
