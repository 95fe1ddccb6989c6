#pragma once

#include <optional>

#include "repnet/model.hpp"

namespace repnet::scene {

/// One way in which a level's materials can look. Each is a position in the description's list.
struct Paint {
  std::optional<std::size_t> livery;
  std::optional<std::size_t> light;  ///< The one whose lenses glow.

  auto operator<=>(const Paint&) const = default;
};

/// Decodes one level of one state in any paint, whatever appearance that would take. All the
/// results have the same primitives and materials in the same order.
struct PaintedLevel {
  const Representation& representation;
  std::size_t state = 0;
  std::size_t level = 0;
  const Limits& limits;
  DecodedImages& images;
  /// Adds what is hidden at rest. Each primitive that a switch adds is `shown_by` it.
  bool with_every_switch = false;

  Result<Model> decode(const Paint& paint) const;
};

}  // namespace repnet::scene
