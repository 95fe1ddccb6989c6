#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "repnet/index.hpp"

namespace repnet {

/// The whole vehicle, or what a switch or a livery adds to it, at one level of detail.
struct Level {
  BlobIndex mesh{};
  /// The image for each of the mesh's texture slots. The mesh names no image itself, so a
  /// repainted vehicle keeps its mesh blobs.
  std::vector<BlobIndex> textures;
  std::uint32_t triangles = 0;
  float error_m = 0;            ///< How far this level's surface departs from level 0's.
  std::vector<BlobIndex> maps;  ///< The image for each of the mesh's map slots.
  bool charred = false;         ///< Decoding passes each material through Material::char_surface().
  /// A plain image for the mesh's untextured materials, by which release 1 darkens a charred level.
  /// No later reader needs it.
  std::optional<BlobIndex> soot;

  /// Its textures, and then its maps.
  [[nodiscard]] std::vector<BlobIndex> images(bool with_maps = true) const {
    std::vector<BlobIndex> all = textures;
    if (with_maps) all.insert(all.end(), maps.begin(), maps.end());
    return all;
  }
  bool operator==(const Level&) const = default;
};

}  // namespace repnet
