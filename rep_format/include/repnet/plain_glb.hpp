#pragma once

#include <span>
#include <string_view>

#include "repnet/composition.hpp"

namespace repnet {

/// A glTF 2.0 binary that requires no extension, with PNG images inside it. Each part is a named
/// node at its pivot, under its parent.
Result<Bytes> to_plain_glb(const Model& model, std::span<const Part> parts, std::string_view name);

/// What a GLB can hold besides the model.
struct GlbExtras {
  struct NamedClip {
    std::string name;
    std::shared_ptr<const Animation> animation;
    /// The part that each track moves. With none it moves the skin, and all such have one skeleton.
    std::vector<PartIndex> parts;
  };

  std::vector<Light> lights;      ///< As KHR_lights_punctual.
  std::vector<Station> stations;  ///< As empty nodes.
  std::vector<NamedClip> clips;   ///< Without one for it, a skin is written as a still mesh.
};

Result<Bytes> to_plain_glb(const Model& model, std::span<const Part> parts, std::string_view name,
                           const GlbExtras& extras);

/// The WebP blobs of a mesh's texture slots and map slots. Without maps, it has its plain look.
struct CodedImages {
  std::vector<Blob> textures;
  std::vector<Blob> maps;
};

/// The same with the images passed through as they are stored, which makes it quick enough for run
/// time. It requires EXT_texture_webp if it has any.
Result<Bytes> to_webp_glb(const Mesh& mesh, const CodedImages& images, std::span<const Part> parts,
                          std::string_view name, const GlbExtras& extras = {});

/// The same for a composition of the representation's own. No image is decoded.
Result<Bytes> to_webp_glb(const Representation& representation, const Composition& composition,
                          const Limits& limits = {});

}  // namespace repnet
