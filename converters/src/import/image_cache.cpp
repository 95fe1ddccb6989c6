#include "import/image_cache.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "repnet/text.hpp"
#include "scene/images.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

bool is_embedded(const Texture& texture) {
  return !texture.file.empty() || !texture.pixels.rgba.empty() || texture.failure;
}

/// A cut-out has soft pixels only along its edges, and a mask draws it without sorting.
Material::Alpha alpha_of(const Image& image) {
  std::size_t clear = 0;
  std::size_t partial = 0;
  for (std::size_t i = 3; i < image.rgba.size(); i += 4) {
    clear += image.rgba[i] < 8 ? 1 : 0;
    partial += image.rgba[i] >= 8 && image.rgba[i] < 248 ? 1 : 0;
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
  if (alpha == Material::Alpha::opaque) {
    for (std::size_t i = 3; i < image->rgba.size(); i += 4) image->rgba[i] = 255;
  }
  const auto known = std::ranges::find(*images_, *image, &SourceImage::image);
  const Entry entry{static_cast<std::uint32_t>(known - images_->begin()), alpha};
  if (known == images_->end()) {
    images_->push_back(
        {to_utf8(scene.textures[colour ? *colour : *surface.opacity_map].name), *std::move(image)});
  }
  return entry;
}

void ImageCache::check_files(const Scene& scene) {
  for (const Texture& texture : scene.textures) {
    if (!is_embedded(texture) && !texture.name.empty()) locate(texture);
  }
}

Material ImageCache::material_for(const Scene& scene, const Surface& surface) {
  Material material = surface.material;
  const Key key{&scene, material.texture, surface.opacity_map};
  if (!entries_.contains(key)) entries_[key] = add(scene, surface);
  const std::optional<Entry> entry = surface.geometry.uvs.empty() ? std::nullopt : entries_[key];
  if (entries_[key] && !entry) {
    workspace_->warn(
        loss::missing_texture, scene.file,
        fmt::format("the texture '{}' is left off faces that have no texture coordinates",
                    (*images_)[entries_[key]->image].name),
        "map them, or give --accept missing_texture");
  }
  if (!surface.other_maps.empty()) {
    workspace_->note(
        "only colour and opacity maps are carried, not normal, specular or detail maps");
  }
  material.texture = entry ? std::optional{entry->image} : std::nullopt;
  if (!entry) material.wrap_u = material.wrap_v = Material::Wrap::repeat;
  if (surface.infer_alpha) {
    const auto is_clear = [](const glm::vec4& colour) { return colour.a < 1; };
    material.alpha = entry ? entry->alpha : Material::Alpha::opaque;
    if (is_clear(material.colour) || std::ranges::any_of(surface.geometry.colours, is_clear)) {
      material.alpha = Material::Alpha::blend;
    }
  }
  return material;
}

}  // namespace repnet::convert
