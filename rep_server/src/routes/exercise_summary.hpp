#pragma once

#include "server_context.hpp"

namespace repnet::server::routes {

/// What the server has for one entity. It cannot know what a client then draws.
struct Supply {
  /// An entity that announces a checksum gets that model or nothing, and never a stand-in.
  enum class Origin : std::uint8_t { own, by_type, stand_in, none };
  enum class State : std::uint8_t {
    held,
    unchecked,  ///< Held, and not yet decoded.
    arriving,
    asking,
    in_part,  ///< Some is held, and the rest is not coming.
    broken,
    refused,  ///< What came is not trusted.
    missing,
  };

  Origin origin = Origin::none;
  State state = State::missing;
  std::optional<Checksum> checksum;

  /// Whether the model is here or is coming, and nothing is known against it.
  [[nodiscard]] bool is_usable() const noexcept { return state <= State::arriving; }
  [[nodiscard]] bool is_modelled() const noexcept {
    return origin <= Origin::by_type && is_usable();
  }
};

/// The exercise at one moment, with what the server has for each entity.
struct ExerciseSummary {
  Snapshot snapshot;
  std::vector<Supply> supplies;  ///< In the order of the snapshot's entities.

  [[nodiscard]] static ExerciseSummary take(ServerContext& context);
  /// By type, the positions of the entities that have neither a model of their own nor one for
  /// their type.
  [[nodiscard]] std::map<EntityType, std::vector<std::size_t>> unmodelled() const;
};

}  // namespace repnet::server::routes
