#pragma once

#include <span>
#include <string_view>

#include "repnet/model.hpp"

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

}  // namespace repnet
