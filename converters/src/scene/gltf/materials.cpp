#include "scene/gltf/materials.hpp"

#include <fmt/format.h>

#include <glm/matrix.hpp>

#include "import/map_images.hpp"
#include "repnet/detail/gltf_names.hpp"

namespace repnet::convert::gltf_file {
namespace {

using Map = Material::Map;

UvSource uv_source_of(const Json& info) {
  const Json& json = extension(info, gltf::khr_texture_transform);
  const float turn = numbers(json, "rotation", 0.0F);
  const glm::vec2 scale = numbers(json, "scale", glm::vec2{1});
  return {
      whole(json, "texCoord", whole(info, "texCoord", 0)),
      {glm::vec2{std::cos(turn), -std::sin(turn)} * scale.x,
       glm::vec2{std::sin(turn), std::cos(turn)} * scale.y, numbers(json, "offset", glm::vec2{0})}};
}

void set_first_uvs(const Json& info, Paint& paint) {
  if (paint.uv_sources.empty()) paint.uv_sources.emplace_back();
  paint.uv_sources.front() = uv_source_of(info);
}

/// What takes the UVs of `stored` to those of `wanted`, unless that would shear them.
std::optional<glm::mat3x2> transform_between(const UvSource& stored, const UvSource& wanted) {
  if (stored.texcoord != wanted.texcoord) return std::nullopt;
  if (stored.transform == wanted.transform) return glm::mat3x2{1};
  if (stored.transform == glm::mat3x2{1}) return wanted.transform;
  const glm::mat2 linear = glm::mat2{wanted.transform} * glm::inverse(glm::mat2{stored.transform});
  const float shear = glm::dot(glm::normalize(linear[0]), glm::normalize(linear[1]));
  if (!(std::abs(shear) < 1e-4F)) return std::nullopt;
  return glm::mat3x2{linear[0], linear[1], wanted.transform[2] - linear * stored.transform[2]};
}

template <class Value>
Value bounded(const Json& json, const char* key, Value otherwise, float max = 1) {
  return glm::clamp(numbers(json, key, otherwise), 0.0F, max);
}

Material read_factors(const Json& json) {
  const Json& core = member(json, "pbrMetallicRoughness");
  Material material{.name = text(json, "name"),
                    .colour = bounded(core, "baseColorFactor", glm::vec4{1}),
                    .emissive = bounded(json, "emissiveFactor", glm::vec3{0}),
                    .metallic = bounded(core, "metallicFactor", 1.0F),
                    .roughness = bounded(core, "roughnessFactor", 1.0F),
                    .two_sided = member(json, "doubleSided") == true,
                    .alpha_cutoff = bounded(json, "alphaCutoff", 0.5F, 2),
                    .unlit = !extension(json, gltf::khr_unlit).is_null()};
  if (text(json, "alphaMode") == "MASK") material.alpha = Material::Alpha::mask;
  if (text(json, "alphaMode") == "BLEND") material.alpha = Material::Alpha::blend;
  const auto read_all = [&](const auto& factors) {
    for (const auto& factor : factors) {
      auto& value = material.*factor.member;
      value = bounded(extension(json, factor.extension), factor.key, value, factor.max);
    }
  };
  read_all(gltf::number_factors);
  read_all(gltf::colour_factors);
  if (const Json& glass = extension(json, gltf::khr_transmission); !glass.is_null())
    material.transmission = {bounded(glass, "transmissionFactor", 0.0F)};
  return material;
}

/// A PNG of the same name beside the model takes its place.
void replace_undecodable(Texture& texture, std::string_view format, const Document& document) {
  const std::filesystem::path name = texture.name;
  const std::string png = (name.extension() == ".ktx2" ? name.stem() : name).string() + ".png";
  texture.file.clear();
  if (document.has_beside(png)) {
    document.note(fmt::format("'{}' stands in for an image that is {}", png, format));
    texture.name = png;
    return;
  }
  texture.failure = {
      .code = Errc::unsupported,
      .cause = fmt::format("it is {}, for which there is no decoder, and the model has no PNG or "
                           "JPEG to fall back on",
                           format),
      .remedy = fmt::format("save the picture as '{}' beside the model", png)};
}

}  // namespace

Paint Materials::of(const Json& primitive) {
  const Json& index = member(primitive, "material");
  const auto key = index.is_null() ? std::nullopt : std::optional{whole(index)};
  if (!paints_.contains(key)) paints_[key] = read(key ? document_->row("materials", index) : index);
  Paint paint = paints_.at(key);

  for (const Json& mapping : rows(extension(primitive, "KHR_materials_variants"), "mappings")) {
    if (whole(mapping.at("material")) == key) continue;
    // All variants are drawn with one mesh, so each must make do with the UVs of those before it.
    const Paint other = read(document_->row("materials", mapping.at("material")), paint.uv_sources);
    const bool fits = paint.uv_sources.empty() ||
                      (other.uv_sources[0].texcoord == paint.uv_sources[0].texcoord &&
                       other.uv_sources[0].transform == paint.uv_sources[0].transform);
    if (!fits) {
      document_->drop(
          fmt::format("the variant material '{}' is left off, since its colour texture is "
                      "placed otherwise than the default's",
                      other.surface.material.name),
          "give them the same texture coordinates and transform");
      continue;
    }
    paint.uv_sources = other.uv_sources;
    for (const Json& variant : rows(mapping, "variants")) {
      require(whole(variant) < scene_->liveries.size(),
              "a primitive names a variant that is not there");
      paint.surface.variants.emplace_back(other.surface).livery = scene_->liveries[whole(variant)];
    }
  }
  return paint;
}

Paint Materials::read(const Json& json, std::vector<UvSource> uv_sources) {
  Paint paint{{.material = read_factors(json), .infer_alpha = false}, std::move(uv_sources)};
  const Json& older = extension(json, "KHR_materials_pbrSpecularGlossiness");
  if (older.is_null()) {
    read_colour_texture(member(member(json, "pbrMetallicRoughness"), "baseColorTexture"), paint);
  } else {
    read_specular_glossiness(older, paint);
  }
  read_maps(json, paint);
  if (!older.is_null()) {
    std::erase_if(paint.surface.material.maps,
                  [](const Map& map) { return map.kind == Map::Kind::metallic_roughness; });
  }
  return paint;
}

void Materials::read_colour_texture(const Json& info, Paint& paint) {
  if (info.is_null()) return;
  // A renderer that knows nothing of transforms must get it right too, so it goes into the UVs.
  set_first_uvs(info, paint);
  const std::optional<Map> placed = read_map(info, paint);
  Material& material = paint.surface.material;
  material.texture = placed->slot;
  material.wrap_u = placed->wrap_u;
  material.wrap_v = placed->wrap_v;
}

void Materials::read_specular_glossiness(const Json& json, Paint& paint) {
  Material& material = paint.surface.material;
  material.colour = bounded(json, "diffuseFactor", glm::vec4{1});
  material.roughness = 1 - bounded(json, "glossinessFactor", 1.0F);
  material.metallic = 0;
  read_colour_texture(member(json, "diffuseTexture"), paint);
  const glm::vec3 specular = bounded(json, "specularFactor", glm::vec3{1});
  const Json& info = member(json, "specularGlossinessTexture");
  if (!material.texture && !info.is_null()) set_first_uvs(info, paint);
  std::optional<Map> map = read_map(info, paint);
  if (map && map->uv_set == 0 && map->transform == glm::mat3x2{1}) {
    map->factor = specular;
    paint.surface.raw_maps.push_back({RawMap::Kind::specular_glossiness, *map});
  } else if (map) {
    paint.surface.other_maps.push_back(map->slot);
  } else {
    const MetalPaint converted = to_metal_paint(material.colour, specular);
    material.colour = {converted.colour, material.colour.a};
    material.metallic = converted.metallic;
  }
}

void Materials::read_maps(const Json& json, Paint& paint) {
  Material& material = paint.surface.material;
  for (std::size_t i = 0; i < Map::kind_count; ++i) {
    const auto kind = static_cast<Map::Kind>(i);
    const auto [extension_name, own_factor] = gltf::map_places.at(i);
    const Json* owner = extension_name != nullptr ? &extension(json, extension_name) : &json;
    if (kind == Map::Kind::metallic_roughness) owner = &member(json, "pbrMetallicRoughness");
    const Json& info = member(*owner, fmt::format("{}Texture", to_string(kind)));
    glm::vec3 factor = material.value_for(kind);
    if (own_factor != nullptr) factor.x = numbers(info, own_factor, 1.0F);
    // One that is multiplied by nothing changes nothing.
    const bool has_one_number = !is_colour(kind) && kind != Map::Kind::metallic_roughness;
    if (has_one_number ? factor.x == 0 : factor == glm::vec3{0}) continue;
    if (std::optional<Map> map = read_map(info, paint)) {
      map->kind = kind;
      map->factor = factor;
      material.maps.push_back(*map);
    }
  }
}

std::optional<Map> Materials::read_map(const Json& info, Paint& paint) {
  if (info.is_null()) return std::nullopt;
  const Json& texture = document_->row("textures", info.at("index"));
  const Json& index = member(texture, "sampler");
  const Json& sampler = index.is_null() ? index : document_->row("samplers", index);
  Map map{.slot = image_of(texture),
          .wrap_u = gltf::wrap_of(whole(sampler, "wrapS", 0)),
          .wrap_v = gltf::wrap_of(whole(sampler, "wrapT", 0))};
  const UvSource wanted = uv_source_of(info);
  for (; map.uv_set < 2; ++map.uv_set) {
    if (map.uv_set == paint.uv_sources.size()) paint.uv_sources.push_back({wanted.texcoord});
    if (const auto transform = transform_between(paint.uv_sources[map.uv_set], wanted)) {
      map.transform = *transform;
      return map;
    }
  }
  document_->drop(fmt::format("the map '{}' is left off, since its material would need a third "
                              "set of texture coordinates",
                              scene_->textures[map.slot].name),
                  "put its maps on two sets");
  return std::nullopt;
}

std::uint32_t Materials::image_of(const Json& texture) {
  const Json* index = &member(extension(texture, "EXT_texture_webp"), "source");
  if (index->is_null()) index = &member(texture, "source");
  if (index->is_null()) index = &member(extension(texture, "MSFT_texture_dds"), "source");
  const bool is_decodable = !index->is_null();
  if (!is_decodable) index = &member(extension(texture, "KHR_texture_basisu"), "source");
  constexpr std::size_t nearest = 9728;
  const Json& sampler = member(texture, "sampler");
  const bool is_pixelated =
      !sampler.is_null() && whole(document_->row("samplers", sampler), "magFilter", 0) == nearest;
  const auto [known, is_new] = images_.try_emplace(
      {index->is_null() ? SIZE_MAX : whole(*index), is_pixelated}, scene_->textures.size());
  if (!is_new) return known->second;

  const Json& image = index->is_null() ? *index : document_->row("images", *index);
  const std::string uri = text(image, "uri");
  Texture& added = scene_->textures.emplace_back(Texture{
      .name = text(image, "name"), .model = document_->file(), .is_pixelated = is_pixelated});
  if (added.name.empty())
    added.name = fmt::format("{}_{}", document_->file().stem().string(),
                             index->is_null() ? 0 : whole(*index));
  if (index->is_null()) {
    replace_undecodable(added, "of an unknown format", *document_);
    return known->second;
  }
  if (uri.empty() || uri.starts_with("data:")) {
    added.file = uri.empty() ? to_bytes(document_->view(image.at("bufferView"))) : *data_in(uri);
    require(!added.file.empty(), "an image has no bytes");
  } else {
    added.name = uri;
  }
  if (!is_decodable || as_text(added.file).starts_with("\xABKTX 20"))
    replace_undecodable(added, "KTX2", *document_);
  return known->second;
}

}  // namespace repnet::convert::gltf_file
