#include "model_builder.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>

#include "repnet/plain_glb.hpp"

namespace repnet::samples {

Projection tiled(float tile_m) {
  return [tile_m](vec3 point, vec3 normal) {
    const vec3 facing = glm::abs(normal);
    if (facing.y > std::max(facing.x, facing.z)) return vec2{point.z, point.x} / tile_m;
    return vec2{facing.x > facing.z ? point.z : point.x, -point.y} / tile_m;
  };
}

Paint ModelBuilder::plain(std::string name, std::uint32_t colour, float roughness, float opacity) {
  materials_.push_back({.name = std::move(name),
                        .colour = {glm::convertSRGBToLinear(rgb(colour)), opacity},
                        .roughness = roughness,
                        .alpha = opacity < 1 ? Material::Alpha::blend : Material::Alpha::opaque});
  projections_.emplace_back();
  return static_cast<Paint>(materials_.size() - 1);
}

Paint ModelBuilder::textured(std::string name, Image image, Projection projection) {
  materials_.push_back(
      {.name = std::move(name), .texture = static_cast<std::uint32_t>(images_.size())});
  images_.push_back(std::make_shared<const Image>(std::move(image)));
  projections_.push_back(std::move(projection));
  return static_cast<Paint>(materials_.size() - 1);
}

void ModelBuilder::add_map(Paint paint, Material::Map::Kind kind, Image image, float repeats) {
  materials_[at(paint)].maps.push_back({.kind = kind,
                                        .slot = static_cast<std::uint32_t>(maps_.size()),
                                        .transform = glm::mat3x2{repeats}});
  maps_.push_back(std::make_shared<const Image>(std::move(image)));
}

PartIndex ModelBuilder::start(std::string name, vec3 pivot, std::optional<PartIndex> parent) {
  part_ = static_cast<PartIndex>(parts_.size());
  parts_.push_back({.name = std::move(name), .parent = parent, .pivot = pivot});
  return *part_;
}

void ModelBuilder::add(Paint walls, Paint roof, const Shape& shape) {
  for (const auto& [a, b, c] : shape.triangles) {
    const vec3 normal = glm::normalize(glm::cross(b - a, c - a));
    const Paint paint = normal.y > 0.97F ? roof : walls;
    const Projection& project = projections_[at(paint)];
    auto& [primitive, vertices] = batches_[{part_, paint}];
    primitive.part = part_;
    primitive.material = static_cast<std::uint32_t>(paint);
    for (const vec3 point : {a, b, c}) {
      const vec2 uv = project ? project(point, normal) : vec2{0};
      const auto [vertex, is_new] = vertices.try_emplace(
          {point.x, point.y, point.z, uv.x, uv.y}, static_cast<std::uint32_t>(vertices.size()));
      if (is_new) primitive.positions.push_back(point);
      if (is_new && project) primitive.uvs.push_back(uv);
      primitive.indices.push_back(vertex->second);
    }
  }
}

void ModelBuilder::add_clip(std::string name, float duration_s, std::vector<PartIndex> nodes,
                            const Choreography& key_at) {
  const std::size_t count = nodes.empty() ? parts_.size() : nodes.size();
  const auto node_of = [&](std::size_t track) {
    return nodes.empty() ? static_cast<PartIndex>(track) : nodes[track];
  };
  std::vector<Animation::Track> tracks;
  for (std::size_t track = 0; track < count; ++track) {
    const Part& part = parts_[at(node_of(track))];
    tracks.push_back({nodes.empty() && part.parent ? std::optional<std::uint32_t>{at(*part.parent)}
                                                   : std::nullopt,
                      part.pivot});
  }
  const int gaps = std::max(static_cast<int>(duration_s * 30), 1);
  std::vector<Animation::Key> keys;
  for (int frame = 0; frame <= gaps; ++frame) {
    for (std::size_t track = 0; track < count; ++track)
      keys.push_back(key_at(node_of(track), static_cast<float>(frame) / gaps));
  }
  extras_.clips.push_back(
      {std::move(name),
       std::make_shared<const Animation>(std::move(tracks), std::move(keys), duration_s),
       std::move(nodes)});
}

/// Near a joint, a vertex is shared with the bone on the other side of it.
Influence ModelBuilder::influence_at(PartIndex bone, vec3 point) const {
  constexpr float reach_m = 0.13F;
  std::vector<std::pair<std::uint8_t, float>> shares{{at(bone), 1}};
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Part& part = parts_[i];
    if (!part.parent || (i != at(bone) && part.parent != bone)) continue;
    const float nearness =
        1 - glm::smoothstep(0.5F * reach_m, reach_m, glm::distance(point, part.pivot));
    shares.emplace_back(i == at(bone) ? at(*part.parent) : i, nearness);
  }
  return Influence::heaviest(shares);
}

Result<Bytes> ModelBuilder::to_glb(std::string_view name) const {
  const bool is_skin = !extras_.clips.empty() && extras_.clips.front().parts.empty();
  // Under 45 degrees, so that chamfers stay crisp. Cloth has none.
  Mesh mesh{.materials = materials_, .crease_angle_deg = is_skin ? 60.0F : 37.0F};
  for (const auto& [key, batch] : batches_) {
    Primitive& primitive = mesh.primitives.emplace_back(batch.primitive);
    if (!is_skin) continue;
    for (const vec3 point : primitive.positions)
      primitive.influences.push_back(influence_at(*primitive.part, point));
    primitive.part.reset();
  }
  return to_plain_glb({std::make_shared<const Mesh>(std::move(mesh)), images_, maps_},
                      std::span{parts_}.first(is_skin ? 0 : parts_.size()), name, extras_);
}

}  // namespace repnet::samples
