#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "repnet/composition.hpp"

// One moment of a representation, for pictures and for files that nothing animates.
namespace repnet {

/// Decodes the clips that an appearance, in the description's own terms, plays.
Result<Animations> decode_clips(const Representation& representation, std::uint32_t appearance_bits,
                                const Limits& limits = {});

/// The animation blobs that those are.
[[nodiscard]] std::vector<BlobIndex> clips_for(const Description& description,
                                               std::uint32_t appearance_bits);

/// The model with its skin in the first frame of the posture, and free of its bones.
[[nodiscard]] Model in_posture(Model model, const Description& description,
                               const Animations& animations, std::uint32_t appearance_bits);

/// A model and its parts, lights and stations, as an appearance leaves them once all has stopped.
struct Still {
  Model model;
  std::vector<Part> parts;    ///< With their pivots where they have come to be.
  std::vector<Light> lights;  ///< Those that are on.
  std::vector<Station> stations;
};

Result<Still> decode_still(const Representation& representation, const Composition& composition,
                           std::uint32_t appearance_bits, const Limits& limits = {});

}  // namespace repnet
