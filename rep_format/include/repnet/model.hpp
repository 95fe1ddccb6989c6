#pragma once

#include <memory>
#include <vector>

#include <map>
#include "repnet/image.hpp"
#include "repnet/mesh.hpp"
#include "repnet/representation.hpp"

namespace repnet {

/// One level of one state, decoded and ready to draw. Levels and vehicles share equal meshes and
/// images, so a renderer can key its GPU copies on these pointers.
struct Model {
  std::shared_ptr<const Mesh> mesh;
  std::vector<std::shared_ptr<const Image>> textures;  ///< By the mesh's texture slots.
  std::vector<std::shared_ptr<const Image>> maps;      ///< By its map slots; empty if declined.
};

/// Fails if the mesh names a part, a zone, a switch, a bone or a slot that the description lacks.
Result<> check_fit(const Mesh& mesh, const Level& level, const Description& description);

/// The level's mesh from its blob: checked by check_fit(), and charred if the level is.
Result<Mesh> decode_level_mesh(ByteView blob, const Level& level, const Description& description,
                               const Limits& limits = {});

/// Decodes one of the representation's own levels.
Result<Model> decode_level(const Representation& representation, const Level& level,
                           const Limits& limits = {});

using DecodedImages = std::map<BlobIndex, std::shared_ptr<const Image>>;

/// The same, but it takes the images that are in `images`, and adds the rest to them.
Result<Model> decode_level(const Representation& representation, const Level& level,
                           const Limits& limits, DecodedImages& images);

/// The memory that its arrays take.
[[nodiscard]] std::uint64_t array_bytes(const Mesh& mesh);

/// The memory that a model takes, counting what it shares with other models.
[[nodiscard]] std::uint64_t decoded_bytes(const Model& model);

}  // namespace repnet
