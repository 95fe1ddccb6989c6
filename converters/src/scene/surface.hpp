#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "repnet/error.hpp"
#include "repnet/image.hpp"
#include "repnet/mesh.hpp"

namespace repnet::convert {

/// A picture that a model names or holds. It is found and decoded only if it is drawn.
struct Texture {
  std::string name;
  std::filesystem::path model;  ///< The file that names it.
  Bytes file;                   ///< An image file inside the model.
  Image pixels;                 ///< Or pixels inside the model.
  bool flip_dds = false;        ///< The format draws a DDS file's first row at the bottom.
  /// Why it could not be decoded, if it is inside the model.
  std::optional<Error> failure;
  bool is_pixelated = false;  ///< Its pixels are drawn as sharp squares.
};

/// An image that is not one of glTF's maps as it stands, and is turned into one.
struct RawMap {
  enum class Kind : std::uint8_t {
    metallic,             ///< Grey.
    roughness,            ///< Grey.
    glossiness,           ///< Grey: one less the roughness.
    bump,                 ///< Heights in grey, or else a normal map. Its pixels tell which.
    specular_glossiness,  ///< glTF's. The factor is the specular colour.
  };
  Kind kind;
  Material::Map map;  ///< Its kind is not read.
  bool operator==(const RawMap&) const = default;
};

/// Triangles of one material, in their node's coordinates.
struct Surface {
  /// Its texture, and the slot of each map, are positions in Scene::textures. A map's factor is the
  /// file's own: the median that the material is to hold is worked out later.
  Material material;
  /// Any transform of the colour texture has been applied to `uvs`.
  Primitive geometry;
  std::optional<std::uint32_t> opacity_map;
  std::vector<RawMap> raw_maps;
  std::vector<std::uint32_t> other_maps;  ///< Those that cannot be carried. Each gets a warning.
  bool infer_alpha = true;  ///< The colour and the pixels decide the material's alpha mode.
  /// Above 0, it lies in the plane of surfaces of lower layers, and is drawn over them.
  unsigned layer = 0;
  /// For a skin: the node of each bone that the geometry's influences number.
  std::vector<std::size_t> bones;
  /// Its paint in those of the scene's liveries that change it. These have no geometry.
  std::vector<Surface> variants;
  std::string livery;  ///< The name of the one that this is a variant for.
};

}  // namespace repnet::convert
