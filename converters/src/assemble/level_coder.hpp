#pragma once

#include <compare>
#include <map>
#include <set>
#include <vector>

#include "assemble/code_mesh.hpp"
#include "repnet/convert/assemble.hpp"
#include "repnet/lod/chain.hpp"

namespace repnet::convert {

/// A level that keeps its textures, and so serves every look of its geometry.
struct SharedLevel {
  struct Slots {
    std::vector<std::uint32_t> of_geometry;  ///< For each of its own slots, the geometry's.
    std::vector<float> metres_per_uv;
  };

  /// @param whole The vehicle's bounds, if the level is only a piece of it.
  [[nodiscard]] static SharedLevel code(lod::ChainLevel level, const Bounds& whole = {},
                                        bool may_be_charred = false);

  CodedMesh mesh;
  Slots textures;
  Slots maps;
  std::set<std::size_t> colour_maps;   ///< The slots of those whose texels are sRGB.
  std::set<std::size_t> charred_maps;  ///< The slots of those that charring leaves.
  bool needs_soot = false;
};

struct TextureSize {
  std::uint32_t image = 0;  ///< A position in Vehicle::images.
  bool is_colour = true;
  int halvings = 0;

  auto operator<=>(const TextureSize&) const = default;
};

/// Codes each image once at each size, and turns coded meshes into the description's levels.
class LevelCoder {
 public:
  LevelCoder(const Vehicle& vehicle, const AssembleOptions& options)
      : vehicle_{vehicle}, options_{options} {}

  /// Codes those that are new, several at a time.
  Result<> code(const std::vector<TextureSize>& sizes);
  /// One pixel for Level::soot, which is dark if the level is charred and otherwise white.
  Result<BlobIndex> add_soot(bool is_charred);

  /// @param sizes For its textures, and then its maps. @pre They have been coded.
  [[nodiscard]] Level add(const SharedLevel& level, const std::vector<TextureSize>& sizes);
  [[nodiscard]] BlobIndex add(const TextureSize& size);

  /// The image blobs that have been added, each with the largest size that it stands for.
  [[nodiscard]] const std::map<BlobIndex, TextureSize>& added() const noexcept { return added_; }

  [[nodiscard]] RepresentationBuilder& builder() noexcept { return builder_; }

  /// Forgets what was added, and keeps what was coded.
  void restart();

 private:
  [[nodiscard]] const Bytes& texture_for(const TextureSize& size) const;

  const Vehicle& vehicle_;
  const AssembleOptions& options_;
  std::map<TextureSize, Bytes> textures_;
  std::map<BlobIndex, TextureSize> added_;
  RepresentationBuilder builder_;
};

}  // namespace repnet::convert
