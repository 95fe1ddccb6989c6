#include "import/image_cache.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "import/map_images.hpp"
#include "repnet/text.hpp"
#include "scene/images.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// Of 255. Modellers leave such values by accident, and blending would let the far side show.
constexpr int nearly_opaque = 248;

bool is_embedded(const Texture& texture) {
  return !texture.file.empty() || !texture.pixels.rgba.empty() || texture.failure;
}

/// A cut-out has soft pixels only along its edges, and a mask draws it without sorting.
Material::Alpha alpha_of(const Image& image) {
  std::size_t clear = 0;
  std::size_t partial = 0;
  for (std::size_t i = 3; i < image.rgba.size(); i += 4) {
    clear += image.rgba[i] < 8 ? 1 : 0;
    partial += image.rgba[i] >= 8 && image.rgba[i] < nearly_opaque ? 1 : 0;
  }
  // Paint programs save an unused alpha channel as all zeros.
  if (clear + partial == 0 || 4 * clear == image.rgba.size()) return Material::Alpha::opaque;
  return 10 * partial <= clear ? Material::Alpha::mask : Material::Alpha::blend;
}

void apply_opacity(Image& image, const Image& map) {
  const std::size_t channel = alpha_of(map) == Material::Alpha::opaque ? 1 : 3;
  const Image sized = resized(map, image.width, image.height);
  for (std::size_t i = 0; i < image.rgba.size(); i += 4)
    image.rgba[i + 3] = sized.rgba[i + channel];
}

/// @param of_image What its texture's pixels call for.
void decide_alpha(const Surface& surface, Material::Alpha of_image, Material& material) {
  using Alpha = Material::Alpha;
  const auto is_clear = [](const glm::vec4& colour) { return colour.a * 255 < nearly_opaque; };
  const bool has_clear_corner = std::ranges::any_of(surface.geometry.colours, is_clear);
  const bool is_clear_all_over = is_clear(material.colour) || has_clear_corner;
  if (surface.infer_alpha) {
    material.alpha = is_clear_all_over ? Alpha::blend : of_image;
    if (!is_clear(material.colour)) material.colour.a = 1;
  } else if (of_image == Alpha::opaque && !has_clear_corner) {
    const bool is_whole = material.alpha == Alpha::mask ? material.colour.a >= material.alpha_cutoff
                                                        : !is_clear_all_over;
    if (is_whole) material.alpha = Alpha::opaque;
  }
  if (material.alpha != Alpha::mask) material.alpha_cutoff = Material{}.alpha_cutoff;
}

}  // namespace

std::optional<fs::path> ImageCache::locate(const Texture& texture) {
  const fs::path folder = texture.model.parent_path();
  const Result<fs::path> file = workspace_->find(texture.name, folder);
  if (file) return *file;
  const std::string cause = "the texture " + file.error().cause;
  // Sites convert their textures and leave the models as they were.
  const std::string stem = texture.name.substr(0, texture.name.rfind('.'));
  for (const char* ending : {".png", ".tga", ".rgba", ".rgb", ".dds", ".bmp", ".jpg", ".tif"}) {
    if (const Result<fs::path> other = workspace_->find(stem + ending, folder)) {
      workspace_->warn(loss::missing_texture, texture.model,
                       fmt::format("{}, so '{}' stands in", cause, workspace_->shown(*other)),
                       "give its folder with --search, or --accept missing_texture");
      return *other;
    }
  }
  workspace_->warn(loss::missing_texture, texture.model, cause, file.error().remedy);
  return std::nullopt;
}

std::optional<Image> ImageCache::load(const Texture& texture) {
  const Limits& limits = workspace_->limits();
  const auto decode = [&]() -> std::optional<Result<Image>> {
    if (texture.failure) return *texture.failure;
    if (!texture.pixels.rgba.empty()) return texture.pixels;
    if (!texture.file.empty()) return decode_image(texture.file, limits);
    const std::optional<fs::path> file = locate(texture);
    if (!file) return std::nullopt;
    const Result<Bytes> bytes = workspace_->read(*file);
    if (!bytes) return bytes.error();
    Result<Image> image = decode_image(*bytes, limits);
    if (image && texture.flip_dds && is_dds(*bytes)) return flipped(*std::move(image));
    return image;
  };
  std::optional<Result<Image>> decoded = decode();
  if (!decoded) return std::nullopt;
  if (!*decoded) {
    workspace_->warn(
        loss::missing_texture, texture.model,
        fmt::format("the texture '{}' is left off: {}", texture.name, decoded->error().cause),
        decoded->error().remedy + ", or give --accept missing_texture");
    return std::nullopt;
  }
  Image image = *std::move(*decoded);
  if (texture.is_pixelated) image = with_square_pixels(image);
  const auto side = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(limits.texture_side, 1, Limits{}.texture_side));
  if (std::max(image.width, image.height) <= side) return image;
  workspace_->warn(
      loss::scaled_texture, texture.model,
      fmt::format("the texture '{}' is {} x {} pixels, and is scaled down to the limit "
                  "texture_side, {}",
                  texture.name, image.width, image.height, side),
      side < Limits{}.texture_side
          ? "raise it with --limit, up to 16383, or give --accept scaled_texture"
          : "WebP holds no more, so make it smaller or give --accept scaled_texture");
  return fitted(image, side);
}

std::optional<ImageCache::Entry> ImageCache::add(const Scene& scene, const Surface& surface) {
  const std::optional<std::uint32_t> colour = surface.material.texture;
  std::optional<Image> image = colour ? load(scene.textures[*colour]) : std::nullopt;
  if (const auto map =
          surface.opacity_map ? load(scene.textures[*surface.opacity_map]) : std::nullopt) {
    if (!image) image = Image{map->width, map->height, Bytes(map->rgba.size(), 255)};
    apply_opacity(*image, *map);
  }
  if (!image) return std::nullopt;
  const Material::Alpha alpha = alpha_of(*image);
  // A format that states its alpha mode means an alpha of zero.
  if (alpha == Material::Alpha::opaque &&
      (surface.infer_alpha || image->rgba[3] >= nearly_opaque)) {
    for (std::size_t i = 3; i < image->rgba.size(); i += 4) image->rgba[i] = 255;
  }
  const bool is_all_clear = alpha == Material::Alpha::opaque && image->rgba[3] == 0;
  return Entry{
      keep(scene.textures[colour ? *colour : *surface.opacity_map].name, *std::move(image)),
      is_all_clear ? Material::Alpha::mask : alpha};
}

std::uint32_t ImageCache::keep(const std::string& name, Image image) {
  const auto known = std::ranges::find(*images_, image, &SourceImage::image);
  const auto position = static_cast<std::uint32_t>(known - images_->begin());
  if (known == images_->end()) images_->push_back({to_utf8(name), std::move(image)});
  return position;
}

void ImageCache::check_files(const Scene& scene) {
  for (const Texture& texture : scene.textures) {
    if (!is_embedded(texture) && !texture.name.empty()) locate(texture);
  }
}

Material ImageCache::material_for(const Scene& scene, const Surface& surface) {
  for (const std::uint32_t other : surface.other_maps) {
    workspace_->warn(
        loss::dropped_feature, scene.file,
        fmt::format("the map '{}' is of a kind that is not carried", scene.textures[other].name),
        "bake it into the colour or another map, or give --accept dropped_feature");
  }
  Material material = surface.material;
  std::vector<RawMap> raw_maps = surface.raw_maps;
  const auto lacks_uvs = [&](const Material::Map& map) {
    const Primitive& geometry = surface.geometry;
    const bool lacks = (map.uv_set == 0 ? geometry.uvs : geometry.second_uvs).empty();
    if (lacks) warn_of_unplaced(scene, scene.textures[map.slot].name);
    return lacks;
  };
  std::erase_if(material.maps, lacks_uvs);
  std::erase_if(raw_maps, [&](const RawMap& raw) { return lacks_uvs(raw.map); });
  add_texture(scene, surface, material);
  if (!material.maps.empty() || !raw_maps.empty()) add_maps(scene, raw_maps, material);
  return material;
}

void ImageCache::warn_of_unplaced(const Scene& scene, const std::string& name) {
  workspace_->warn(
      loss::missing_texture, scene.file,
      fmt::format("the texture '{}' is left off faces that have no texture coordinates", name),
      "map them, or give --accept missing_texture");
}

void ImageCache::add_texture(const Scene& scene, const Surface& surface, Material& material) {
  const Key key{&scene, material.texture, surface.opacity_map, surface.infer_alpha};
  if (!entries_.contains(key)) entries_[key] = add(scene, surface);
  const std::optional<Entry> entry = surface.geometry.uvs.empty() ? std::nullopt : entries_[key];
  if (entries_[key] && !entry) warn_of_unplaced(scene, (*images_)[entries_[key]->image].name);
  material.texture = entry ? std::optional{entry->image} : std::nullopt;
  if (!entry) material.wrap_u = material.wrap_v = Material::Wrap::repeat;
  decide_alpha(surface, entry ? entry->alpha : Material::Alpha::opaque, material);
}

void ImageCache::add_maps(const Scene& scene, const std::vector<RawMap>& raw_maps,
                          Material& material) {
  const auto known = std::ranges::find_if(finishes_, [&](const Finish& finish) {
    return finish.scene == &scene && finish.given == material && finish.raw_maps == raw_maps;
  });
  if (known != finishes_.end()) {
    material = known->finished;
    return;
  }
  const Material given = material;
  material.maps.clear();
  for (const Material::Map& map : given.maps) {
    const Texture& source = scene.textures[map.slot];
    if (std::optional<Image> image = load(source)) {
      add_map(source, *std::move(image), map, material);
    } else if (map.kind == Material::Map::Kind::emissive) {
      material.emissive = glm::vec3{0};  // Or all of it would glow.
    }
  }
  add_raw_maps(scene, raw_maps, material);
  std::ranges::sort(material.maps, {}, &Material::Map::kind);
  finishes_.push_back({&scene, given, raw_maps, material});
}

void ImageCache::add_map(const Texture& source, Image image, Material::Map map,
                         Material& material) {
  if (material.map(map.kind) != nullptr) {
    workspace_->warn(loss::dropped_feature, source.model,
                     fmt::format("'{}' is left off, since its material has another {} map",
                                 source.name, to_string(map.kind)),
                     "merge the two, or give --accept dropped_feature");
    return;
  }
  clear_unused_alpha(image, map.kind);
  material.set_value_for(map.kind, map.factor * median_of(image, map.kind));
  map.slot = keep(source.name, std::move(image));
  material.maps.push_back(map);
}

void ImageCache::add_raw_maps(const Scene& scene, const std::vector<RawMap>& raw_maps,
                              Material& material) {
  using Kind = Material::Map::Kind;
  struct Grey {
    RawMap raw;
    Image image;
  };
  std::optional<Grey> metallic;
  std::optional<Grey> roughness;
  for (const RawMap& raw : raw_maps) {
    const Texture& source = scene.textures[raw.map.slot];
    std::optional<Image> image = load(source);
    if (!image) continue;
    Material::Map map = raw.map;
    if (raw.kind == RawMap::Kind::bump) {
      map.kind = Kind::normal;
      add_map(source, is_normal_map(*image) ? *image : normal_map_of_heights(*image), map,
              material);
    } else if (raw.kind == RawMap::Kind::specular_glossiness) {
      auto [colour, finish] = from_specular_glossiness(
          material.texture ? &(*images_)[*material.texture].image : nullptr, material.colour,
          *image, {map.factor, 1 - material.roughness});
      material.texture = keep(source.name, std::move(colour));
      material.colour = {1, 1, 1, material.colour.a};
      map.kind = Kind::metallic_roughness;
      map.factor = glm::vec3{1};
      add_map(source, std::move(finish), map, material);
    } else {
      (raw.kind == RawMap::Kind::metallic ? metallic : roughness) = Grey{raw, *std::move(image)};
    }
  }
  if (!metallic && !roughness) return;
  Material::Map map = (roughness ? roughness : metallic)->raw.map;
  const bool is_glossiness = roughness && roughness->raw.kind == RawMap::Kind::glossiness;
  const float given = roughness ? map.factor.x : material.roughness;
  Image joined = metallic_roughness_map(metallic ? &metallic->image : nullptr,
                                        roughness ? &roughness->image : nullptr,
                                        is_glossiness ? std::optional{given} : std::nullopt);
  map.kind = Kind::metallic_roughness;
  map.factor = {metallic ? metallic->raw.map.factor.x : material.metallic,
                is_glossiness ? 1 : given, 1};
  add_map(scene.textures[map.slot], std::move(joined), map, material);
}

}  // namespace repnet::convert
