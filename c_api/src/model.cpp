#include "model_handle.hpp"
#include "repnet/skin.hpp"
#include "repnet/try.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

namespace {

template <class Vector>
const float* floats_of(const std::vector<Vector>& attribute) {
  return attribute.empty() ? nullptr : glm::value_ptr(attribute.front());
}

Result<const Primitive*> primitive_at(const repnet_model& model, std::uint32_t index) {
  return item_at(model.drawable->model.mesh->primitives, index);
}

repnet_primitive flattened(const Primitive& primitive, const Material& material) {
  repnet_primitive out{.positions = floats_of(primitive.positions),
                       .normals = floats_of(primitive.normals),
                       .uvs = floats_of(primitive.uvs),
                       .colours = floats_of(primitive.colours),
                       .indices = primitive.indices.data(),
                       .vertex_count = count_of(primitive.positions),
                       .index_count = count_of(primitive.indices),
                       .part = index_to_c(primitive.part),
                       .texture = index_to_c(material.texture),
                       .metallic = material.metallic,
                       .roughness = material.roughness,
                       .alpha = static_cast<std::uint8_t>(material.alpha),
                       .wrap_u = static_cast<std::uint8_t>(material.wrap_u),
                       .wrap_v = static_cast<std::uint8_t>(material.wrap_v),
                       .two_sided = material.two_sided};
  put(material.colour, out.colour);
  put(material.emissive, out.emissive);
  return out;
}

static_assert(static_cast<int>(Material::Map::Kind::specular_colour) == REPNET_MAP_SPECULAR_COLOUR);

repnet_material rest_of(const Material& material, bool has_maps) {
  const Material::Transmission glass =
      material.transmission.value_or(Material::Transmission{0, material.alpha, material.colour.a});
  repnet_material out{.name = material.name.c_str(),
                      .alpha_cutoff = material.alpha_cutoff,
                      .emissive_strength = material.emissive_strength,
                      .ior = material.ior,
                      .specular = material.specular,
                      .clearcoat = material.clearcoat,
                      .clearcoat_roughness = material.clearcoat_roughness,
                      .sheen_roughness = material.sheen_roughness,
                      .transmission = glass.factor,
                      .opacity = glass.opacity,
                      .alpha = static_cast<std::uint8_t>(glass.alpha),
                      .unlit = material.unlit};
  put(material.specular_colour, out.specular_colour);
  put(material.sheen_colour, out.sheen_colour);
  for (const Material::Map& map : material.maps) {
    if (has_maps) out.maps |= static_cast<std::uint16_t>(1U << at(map.kind));
  }
  return out;
}

Result<const Material::Map*> map_of(const Model& model, const Primitive& primitive, int kind) {
  for (const Material::Map& map : model.mesh->materials[primitive.material].maps) {
    if (static_cast<int>(map.kind) == kind && !model.maps.empty()) return &map;
  }
  return Error{.code = Errc::not_found,
               .cause = "this primitive has no such map",
               .remedy = "see `maps` in its repnet_material"};
}

repnet_texture pixels_of(const Image& image) {
  return {image.rgba.empty() ? nullptr : image.rgba.data(), image.width, image.height};
}

static_assert(static_cast<int>(Image::Format::bc5) == REPNET_FORMAT_BC5);

Result<repnet_mip> mip_of(const Image& image, std::uint32_t level) {
  if (level >= image.mip_count()) return out_of_range(level, image.mip_count());
  const Image::Mip mip = image.mip(level);
  return repnet_mip{.data = mip.bytes.data(),
                    .bytes = mip.bytes.size(),
                    .width = mip.width,
                    .height = mip.height,
                    .levels = static_cast<std::uint32_t>(image.mip_count()),
                    .format = static_cast<std::uint32_t>(image.format)};
}

}  // namespace

int repnet_model_describe(const repnet_model* model, repnet_model_info* info) {
  return guarded(std::tuple{model, info}, [&]() -> Result<> {
    const Drawable& drawable = *model->drawable;
    const Description& description = drawable.description();
    const std::string_view json = as_text(drawable.root.json().bytes());
    *info = {.checksum = drawable.root.checksum().value,
             .name = description.name.c_str(),
             .state = description.states[drawable.state].name.c_str(),
             .description = json.data(),
             .description_bytes = json.size(),
             .level = static_cast<std::uint32_t>(drawable.level),
             .primitives = count_of(drawable.model.mesh->primitives),
             .textures = count_of(drawable.model.textures),
             .parts = count_of(description.parts)};
    return {};
  });
}

int repnet_model_primitive(const repnet_model* model, uint32_t index, repnet_primitive* primitive) {
  return guarded(std::tuple{model, primitive}, [&]() -> Result<> {
    REPNET_TRY(const Primitive* faces, primitive_at(*model, index));
    *primitive = flattened(*faces, model->drawable->model.mesh->materials[faces->material]);
    return {};
  });
}

int repnet_model_texture(const repnet_model* model, uint32_t index, repnet_texture* texture) {
  return guarded(std::tuple{model, texture}, [&]() -> Result<> {
    REPNET_TRY(const auto* image, item_at(model->drawable->model.textures, index));
    *texture = pixels_of(**image);
    return {};
  });
}

int repnet_model_material(const repnet_model* model, uint32_t primitive,
                          repnet_material* material) {
  return guarded(std::tuple{model, material}, [&]() -> Result<> {
    const Model& drawn = model->drawable->model;
    REPNET_TRY(const Primitive* faces, primitive_at(*model, primitive));
    *material = rest_of(drawn.mesh->materials[faces->material], !drawn.maps.empty());
    return {};
  });
}

int repnet_model_map(const repnet_model* model, uint32_t primitive, int kind, repnet_map* map) {
  return guarded(std::tuple{model, map}, [&]() -> Result<> {
    const Model& drawn = model->drawable->model;
    REPNET_TRY(const Primitive* faces, primitive_at(*model, primitive));
    REPNET_TRY(const Material::Map* found, map_of(drawn, *faces, kind));
    *map = {.image = pixels_of(*drawn.maps[found->slot]),
            .uvs = floats_of(found->uv_set == 0 ? faces->uvs : faces->second_uvs),
            .wrap_u = static_cast<std::uint8_t>(found->wrap_u),
            .wrap_v = static_cast<std::uint8_t>(found->wrap_v)};
    put(found->transform, map->transform);
    put(found->factor, map->factor);
    return {};
  });
}

int repnet_model_texture_mip(const repnet_model* model, uint32_t index, uint32_t level,
                             repnet_mip* mip) {
  return guarded(std::tuple{model, mip}, [&]() -> Result<> {
    REPNET_TRY(const auto* image, item_at(model->drawable->model.textures, index));
    REPNET_TRY(*mip, mip_of(**image, level));
    return {};
  });
}

int repnet_model_map_mip(const repnet_model* model, uint32_t primitive, int kind, uint32_t level,
                         repnet_mip* mip) {
  return guarded(std::tuple{model, mip}, [&]() -> Result<> {
    const Model& drawn = model->drawable->model;
    REPNET_TRY(const Primitive* faces, primitive_at(*model, primitive));
    REPNET_TRY(const Material::Map* map, map_of(drawn, *faces, kind));
    REPNET_TRY(*mip, mip_of(*drawn.maps[map->slot], level));
    return {};
  });
}

int repnet_model_describe_features(const repnet_model* model, repnet_model_features* features) {
  return guarded(std::tuple{model, features}, [&] {
    const auto& [bits, fallen] = model->drawable->configuration;
    const Description& description = model->drawable->description();
    *features = {.configuration = (bits ? *bits | 1ULL << 32 : 0) | (fallen ? 1ULL << 33 : 0) |
                                  std::uint64_t{model->drawable->max_image_side} << 34,
                 .bones = description.bones,
                 .lights = count_of(description.lights),
                 .stations = count_of(description.stations)};
  });
}

int repnet_model_influences(const repnet_model* model, uint32_t primitive,
                            const repnet_influence** influences) {
  static_assert(sizeof(repnet_influence) == sizeof(Influence));
  return guarded(std::tuple{model, influences}, [&]() -> Result<> {
    REPNET_TRY(const Primitive* faces, primitive_at(*model, primitive));
    *influences = faces->influences.empty()
                      ? nullptr
                      : reinterpret_cast<const repnet_influence*>(faces->influences.data());
    return {};
  });
}

int repnet_model_skin(const repnet_model* model, uint32_t primitive, const float* matrices,
                      size_t matrix_count, float* positions, float* normals) {
  return guarded(
      std::tuple{model, unless_empty(matrices, matrix_count), positions}, [&]() -> Result<> {
        REPNET_TRY(const Primitive* faces, primitive_at(*model, primitive));
        const std::size_t bones = model->drawable->description().bones;
        if (bones > matrix_count) return too_little_room(matrix_count, bones);
        const std::size_t count = faces->positions.size();
        skin_vertices(*faces, {reinterpret_cast<const glm::mat4*>(matrices), bones},
                      {reinterpret_cast<glm::vec3*>(positions), count},
                      {reinterpret_cast<glm::vec3*>(normals), normals != nullptr ? count : 0});
        return {};
      });
}
