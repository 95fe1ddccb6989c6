#pragma once

#include <map>
#include <tuple>

#include "repnet/convert/vehicle.hpp"
#include "scene/scene.hpp"

namespace repnet::convert {

/// A vehicle's images: each found, decoded and kept once, however many files name it.
class ImageCache {
 public:
  ImageCache(std::vector<SourceImage>& images, Workspace& workspace)
      : images_{&images}, workspace_{&workspace} {}

  /// Warns of every missing file that the scene names, whether or not anything drawn uses it.
  void check_files(const Scene& scene);

  /// The surface's material, with its alpha mode decided, and its texture and maps among the
  /// images. One that cannot be had is left off, with a warning.
  [[nodiscard]] Material material_for(const Scene& scene, const Surface& surface);

 private:
  struct Entry {
    std::uint32_t image = 0;
    Material::Alpha alpha = Material::Alpha::opaque;  ///< What its pixels call for.
  };
  using Key =
      std::tuple<const Scene*, std::optional<std::uint32_t>, std::optional<std::uint32_t>, bool>;
  /// What a material's maps depend on, and what became of them.
  struct Finish {
    const Scene* scene;
    Material given;
    std::vector<RawMap> raw_maps;
    Material finished;
  };

  std::optional<std::filesystem::path> locate(const Texture& texture);
  std::optional<Image> load(const Texture& texture);
  std::optional<Entry> add(const Scene& scene, const Surface& surface);
  std::uint32_t keep(const std::string& name, Image image);

  void add_texture(const Scene& scene, const Surface& surface, Material& material);
  void add_maps(const Scene& scene, const std::vector<RawMap>& raw_maps, Material& material);
  void add_map(const Texture& source, Image image, Material::Map map, Material& material);
  void add_raw_maps(const Scene& scene, const std::vector<RawMap>& raw_maps, Material& material);
  void warn_of_unplaced(const Scene& scene, const std::string& name);

  std::vector<SourceImage>* images_;
  Workspace* workspace_;
  std::map<Key, std::optional<Entry>> entries_;
  std::vector<Finish> finishes_;
};

}  // namespace repnet::convert
