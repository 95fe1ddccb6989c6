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

  /// The surface's material, with its alpha mode decided and its texture among the images. One
  /// that cannot be had is left off, with a warning.
  [[nodiscard]] Material material_for(const Scene& scene, const Surface& surface);

 private:
  struct Entry {
    std::uint32_t image = 0;
    Material::Alpha alpha = Material::Alpha::opaque;  ///< What its pixels call for.
  };
  using Key = std::tuple<const Scene*, std::optional<std::uint32_t>, std::optional<std::uint32_t>>;

  std::optional<std::filesystem::path> locate(const Texture& texture);
  std::optional<Image> load(const Texture& texture);
  std::optional<Entry> add(const Scene& scene, const Surface& surface);

  std::vector<SourceImage>* images_;
  Workspace* workspace_;
  std::map<Key, std::optional<Entry>> entries_;
};

}  // namespace repnet::convert
