#include "scene/source_maps.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

namespace repnet::convert {
namespace {

using Role = SourceMap::Role;

/// Between v running upwards and v running downwards, in either direction.
constexpr glm::mat3 v_flip{1, 0, 0, 0, -1, 0, 0, 1, 1};

UvChannel moved_uvs(const UvChannel& uvs, const glm::mat3& transform) {
  UvChannel moved;
  moved.reserve(uvs.size());
  for (const glm::vec2& uv : uvs) moved.emplace_back(transform * glm::vec3{uv, 1});
  return moved;
}

void file_by_role(Role role, Material::Map map, Surface& surface) {
  using Kind = Material::Map::Kind;
  const auto as_map = [&](Kind kind) {
    map.kind = kind;
    surface.material.maps.push_back(map);
  };
  const auto as_raw = [&](RawMap::Kind kind) { surface.raw_maps.push_back({kind, map}); };
  if (role == Role::normal) as_map(Kind::normal);
  if (role == Role::occlusion) as_map(Kind::occlusion);
  if (role == Role::specular) as_map(Kind::specular_colour);
  if (role == Role::sheen) as_map(Kind::sheen_colour);
  if (role == Role::clearcoat) as_map(Kind::clearcoat);
  if (role == Role::clearcoat_roughness) as_map(Kind::clearcoat_roughness);
  if (role == Role::bump) as_raw(RawMap::Kind::bump);
  if (role == Role::metallic) as_raw(RawMap::Kind::metallic);
  if (role == Role::roughness) as_raw(RawMap::Kind::roughness);
  if (role == Role::glossiness) as_raw(RawMap::Kind::glossiness);
  if (role != Role::emissive) return;
  // Exporters leave the colour black where a map replaces it.
  if (surface.material.emissive != glm::vec3{0}) map.factor *= surface.material.emissive;
  surface.material.emissive = glm::vec3{0};
  as_map(Kind::emissive);
}

/// A material has room for one map of each pair.
Role place_of(Role role) {
  if (role == Role::bump) return Role::normal;
  return role == Role::glossiness ? Role::roughness : role;
}

class MapAttacher {
 public:
  /// `base` decides what the first set of coordinates holds.
  MapAttacher(const SourceMap& base, std::span<const UvChannel> channels, Surface& surface)
      : base_{base}, channels_{channels}, surface_{&surface} {
    if (base.role > Role::opacity) base_.transform = glm::mat3{1};
    if (channels.empty()) return;
    surface.geometry.uvs = moved_uvs(channels[channel_of(base)], v_flip * base_.transform);
  }

  /// Returns false if the map cannot be carried.
  bool attach(const SourceMap& source) {
    const bool same_channel = channel_of(source) == channel_of(base_);
    const bool same_place = same_channel && source.transform == base_.transform;
    if (source.role == Role::other) return false;
    if (source.role <= Role::opacity) {
      if (!same_place) return false;
      (source.role == Role::colour ? surface_->material.texture : surface_->opacity_map) =
          source.texture;
      surface_->material.wrap_u = base_.wrap_u;
      surface_->material.wrap_v = base_.wrap_v;
      return true;
    }
    Material::Map map{.slot = source.texture,
                      .factor = source.factor,
                      .wrap_u = source.wrap_u,
                      .wrap_v = source.wrap_v};
    if (same_channel && std::isnormal(glm::determinant(base_.transform))) {
      if (!same_place) {
        map.transform = v_flip * source.transform * glm::inverse(base_.transform) * v_flip;
      }
    } else {
      if (channels_.empty() || second_.value_or(channel_of(source)) != channel_of(source)) {
        return false;
      }
      second_ = channel_of(source);
      surface_->geometry.second_uvs = moved_uvs(channels_[*second_], v_flip);
      map.uv_set = 1;
      map.transform = v_flip * source.transform * v_flip;
    }
    file_by_role(source.role, map, *surface_);
    return true;
  }

 private:
  [[nodiscard]] std::size_t channel_of(const SourceMap& map) const {
    return map.channel < channels_.size() && !channels_[map.channel].empty() ? map.channel : 0;
  }

  SourceMap base_;
  std::span<const UvChannel> channels_;
  Surface* surface_;
  std::optional<std::size_t> second_;
};

}  // namespace

glm::mat3 uv_placement(const glm::vec2& scale, const glm::vec2& offset) {
  return {scale.x, 0, 0, 0, scale.y, 0, offset.x, offset.y, 1};
}

void attach_maps(std::span<const SourceMap> maps, std::span<const UvChannel> channels,
                 Surface& surface) {
  if (maps.empty()) return;
  std::vector<SourceMap> sorted{maps.begin(), maps.end()};
  std::ranges::stable_sort(sorted, {}, &SourceMap::role);
  MapAttacher attacher{sorted.front(), channels, surface};
  std::vector<SourceMap> carried;
  for (const SourceMap& map : sorted) {
    // Exporters repeat the colour's image as the opacity and the ambient map, and a normal map as
    // the bump map.
    const bool may_repeat_any =
        map.role == Role::opacity || map.role == Role::occlusion || map.role == Role::other;
    const auto has_place = [&](const SourceMap& other) {
      return place_of(other.role) == place_of(map.role);
    };
    const auto repeats = [&](const SourceMap& other) {
      return other.texture == map.texture && (may_repeat_any || has_place(other));
    };
    if (std::ranges::any_of(carried, repeats)) continue;
    if (std::ranges::none_of(carried, has_place) && attacher.attach(map)) {
      carried.push_back(map);
    } else if (std::ranges::count(surface.other_maps, map.texture) == 0) {
      surface.other_maps.push_back(map.texture);
    }
  }
}

}  // namespace repnet::convert
