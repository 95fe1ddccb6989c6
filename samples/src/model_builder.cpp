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

Result<Bytes> ModelBuilder::to_glb(std::string_view name) const {
  // Under 45 degrees, so that chamfers stay crisp.
  Mesh mesh{.materials = materials_, .crease_angle_deg = 37};
  for (const auto& [key, batch] : batches_) mesh.primitives.push_back(batch.primitive);
  return to_plain_glb({std::make_shared<const Mesh>(std::move(mesh)), images_, maps_}, parts_,
                      name);
}

}  // namespace repnet::samples
