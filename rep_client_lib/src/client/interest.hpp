#pragma once

#include <span>

#include "repnet/client_options.hpp"
#include "repnet/lan/blob_set.hpp"

namespace repnet::client {

/// Whether any viewpoint is near enough to want the entity drawn. With no viewpoints, it is.
[[nodiscard]] bool is_in_range(const Entity& entity, std::span<const Viewpoint> viewpoints,
                               Time now);

struct LevelWanted {
  std::size_t level = 0;
  double pixel_m = 0;  ///< The least error that any viewpoint would see; 0 if there is none.
};

/// The finest of a state's levels for `sensor` that any viewpoint can resolve; nothing if none
/// looks at them. An infrared viewpoint looks at the visual levels of a state that has no skin.
[[nodiscard]] std::optional<LevelWanted> level_wanted(
    const Entity& entity, const Description& description, std::size_t state, Sensor sensor,
    std::optional<std::size_t> on_show, std::span<const Viewpoint> viewpoints, Time now);

/// The blobs beyond its models that these senses and viewpoints have a use for.
[[nodiscard]] lan::BlobSet assets_wanted(const Entity& entity, const Description& description,
                                         const Senses& senses,
                                         std::span<const Viewpoint> viewpoints, Time now);

}  // namespace repnet::client
