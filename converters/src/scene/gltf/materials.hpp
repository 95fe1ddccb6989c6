#pragma once

#include "scene/gltf/document.hpp"
#include "scene/scene.hpp"

namespace repnet::convert::gltf_file {

/// Where one of a primitive's two sets of UVs comes from.
struct UvSource {
  std::size_t texcoord = 0;
  glm::mat3x2 transform{1};
};

struct Paint {
  Surface surface;  ///< With no geometry.
  std::vector<UvSource> uv_sources;
};

/// Reads each material at its first use, and adds its images to the scene.
class Materials {
 public:
  Materials(Document& document, Scene& scene) : document_{&document}, scene_{&scene} {}

  /// With the variants that KHR_materials_variants gives it.
  [[nodiscard]] Paint of(const Json& primitive);

 private:
  [[nodiscard]] Paint read(const Json& json, std::vector<UvSource> uv_sources = {});
  void read_colour_texture(const Json& info, Paint& paint);
  void read_specular_glossiness(const Json& json, Paint& paint);
  void read_maps(const Json& json, Paint& paint);
  /// Nothing if it is absent or cannot be placed. The map's kind and factor are left to the caller.
  [[nodiscard]] std::optional<Material::Map> read_map(const Json& info, Paint& paint);
  [[nodiscard]] std::uint32_t image_of(const Json& texture);

  Document* document_;
  Scene* scene_;
  std::map<std::optional<std::size_t>, Paint> paints_;
  std::map<std::pair<std::size_t, bool>, std::uint32_t> images_;
};

}  // namespace repnet::convert::gltf_file
