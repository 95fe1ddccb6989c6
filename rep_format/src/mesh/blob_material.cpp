#include "mesh/blob_material.hpp"

namespace repnet {
namespace {

using gltf::Json;

constexpr float max_map_number = 1e9F;

/// `Wrapped` is a material or a map.
template <class Wrapped>
void write_wraps(const Wrapped& from, Json& json) {
  if (from.wrap_u != Material::Wrap::repeat) json["wrapS"] = gltf::wrap_code(from.wrap_u);
  if (from.wrap_v != Material::Wrap::repeat) json["wrapT"] = gltf::wrap_code(from.wrap_v);
}

template <class Wrapped>
void read_wraps(const Json& json, BlobFields& fields, Wrapped& to) {
  to.wrap_u = gltf::wrap_of(fields.optional_whole(json, "wrapS").value_or(0));
  to.wrap_v = gltf::wrap_of(fields.optional_whole(json, "wrapT").value_or(0));
}

Material::Alpha alpha_mode_in(const Json& json) {
  const Json& mode = BlobFields::member(json, "alphaMode");
  if (mode == "MASK") return Material::Alpha::mask;
  return mode == "BLEND" ? Material::Alpha::blend : Material::Alpha::opaque;
}

Json map_json(const Material::Map& map) {
  const auto bounded = [](const auto& vector) {
    return gltf::numbers(glm::clamp(vector, -max_map_number, max_map_number));
  };
  Json json{{"slot", map.slot}};
  if (map.factor != glm::vec3{1}) json["factor"] = bounded(map.factor);
  if (map.uv_set != 0) json["texCoord"] = 1;
  if (map.transform != glm::mat3x2{1}) {
    json["u"] = bounded(map.transform[0]);
    json["v"] = bounded(map.transform[1]);
    json["offset"] = bounded(map.transform[2]);
  }
  write_wraps(map, json);
  return json;
}

Material::Map read_map(const Json& json, Material::Map::Kind kind, BlobFields& fields) {
  Material::Map map{.kind = kind,
                    .slot = fields.whole(json, "slot"),
                    .uv_set = fields.optional_whole(json, "texCoord").value_or(0)};
  fields.require(map.uv_set <= 1, "texCoord");
  fields.read(json, "factor", -max_map_number, max_map_number, map.factor);
  fields.read(json, "u", -max_map_number, max_map_number, map.transform[0]);
  fields.read(json, "v", -max_map_number, max_map_number, map.transform[1]);
  fields.read(json, "offset", -max_map_number, max_map_number, map.transform[2]);
  read_wraps(json, fields, map);
  return map;
}

}  // namespace

Json to_blob_json(const Material& material) {
  Json extras = Json::object();
  if (material.texture) extras["texture"] = *material.texture;
  write_wraps(material, extras);
  for (const Material::Map& map : material.maps)
    extras["maps"][std::string{to_string(map.kind)}] = map_json(map);
  if (const auto& glass = material.transmission) {
    extras["transmission"] = {{"factor", gltf::number(std::clamp(glass->factor, 0.0F, 1.0F))},
                              {"alphaMode", gltf::alpha_modes[at(glass->alpha)]},
                              {"opacity", gltf::number(std::clamp(glass->opacity, 0.0F, 1.0F))}};
  }
  Json json = gltf::material_json(material);
  if (!extras.empty()) json["extras"] = std::move(extras);
  return json;
}

Material read_blob_material(const Json& json, BlobFields& fields) {
  const auto member = BlobFields::member;
  Material material{.metallic = 1, .roughness = 1};  // glTF's defaults.
  fields.read(json, "name", material.name);
  fields.read(json, "emissiveFactor", 0, 1, material.emissive);
  const Json& surface = member(json, "pbrMetallicRoughness");
  fields.read(surface, "baseColorFactor", 0, 1, material.colour);
  fields.read(surface, "metallicFactor", 0, 1, material.metallic);
  fields.read(surface, "roughnessFactor", 0, 1, material.roughness);
  material.alpha = alpha_mode_in(json);
  fields.read(json, "alphaCutoff", 0, 2, material.alpha_cutoff);
  material.two_sided = member(json, "doubleSided") == true;

  const Json& extensions = member(json, "extensions");
  material.unlit = member(extensions, gltf::khr_unlit).is_object();
  const auto read_factors = [&](const auto& factors) {
    for (const auto& factor : factors) {
      fields.read(member(extensions, factor.extension), factor.key, 0, factor.max,
                  material.*factor.member);
    }
  };
  read_factors(gltf::number_factors);
  read_factors(gltf::colour_factors);

  const Json& extras = member(json, "extras");
  material.texture = fields.optional_whole(extras, "texture");
  read_wraps(extras, fields, material);
  for (std::size_t i = 0; i < Material::Map::kind_count; ++i) {
    const auto kind = static_cast<Material::Map::Kind>(i);
    const Json& map = member(member(extras, "maps"), std::string{to_string(kind)}.c_str());
    if (!map.is_null()) material.maps.push_back(read_map(map, kind, fields));
  }
  if (const Json& glass = member(extras, "transmission"); !glass.is_null()) {
    material.transmission = {.alpha = alpha_mode_in(glass)};
    fields.read(glass, "factor", 0, 1, material.transmission->factor);
    fields.read(glass, "opacity", 0, 1, material.transmission->opacity);
  }
  return material;
}

}  // namespace repnet
