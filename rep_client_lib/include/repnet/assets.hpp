#pragma once

#include <map>
#include <memory>
#include <vector>

#include "repnet/clip.hpp"
#include "repnet/image.hpp"
#include "repnet/representation.hpp"

namespace repnet {

/// What a representation has beside its models, decoded, as far as it has been wanted and has
/// arrived. Entities with one representation share one.
struct Assets {
  /// With nothing decoded yet.
  explicit Assets(Root of);

  /// Decodes one of the representation's masks, effect textures, sounds, clips or tables, and keeps
  /// it.
  Result<> add(BlobIndex index, const Blob& blob, const Limits& limits = {});

  /// Decodes all of them.
  static Result<Assets> of(const Representation& representation, const Limits& limits = {});

  [[nodiscard]] const Description& description() const noexcept { return root.description(); }

  // Null for what is not here.
  [[nodiscard]] std::shared_ptr<const Image> image(std::optional<BlobIndex> index) const;
  [[nodiscard]] std::shared_ptr<const Clip> clip(BlobIndex index) const;

  Root root;
  /// The description's own, and derived ones for each trigger for which it has none.
  std::vector<Effect> effects;
  std::map<BlobIndex, std::shared_ptr<const Image>> images;
  std::map<BlobIndex, std::shared_ptr<const Clip>> clips;
  std::map<BlobIndex, Blob> tables;
  std::uint64_t decoded_bytes = 0;
  Animations animations;
};

}  // namespace repnet
