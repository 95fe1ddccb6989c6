#pragma once

#include <list>

#include "client/drawable_key.hpp"
#include "repnet/client_options.hpp"
#include "repnet/dis/tag_lease.hpp"
#include "repnet/network.hpp"

namespace repnet::client {

/// The network thread's record of an entity.
struct EntityRecord {
  Entity entity;
  Endpoint source;  ///< Where its first update came from.
  Time expires = never;
  /// Set while its checksum comes in Data PDUs, and not in its records.
  std::optional<dis::TagLease> tag_lease;
  /// A model that was loaded with no entity is seen from these, and not from the program's.
  std::vector<Viewpoint> own_viewpoints;

  // Kept by the ModelManager.
  std::optional<Checksum> representation;  ///< Announced, or found by type.
  std::optional<EntityType> resolving;
  bool is_stand_in = false;  ///< Of `representation`, which may not be on show yet.
  std::array<std::optional<DrawableKey>, 2> awaited;  ///< What it last asked for, by sensor.
  /// One record for each type of store that it carries, which gets a model as an entity would.
  /// Such a record has a carrier, and no stores of its own.
  std::list<EntityRecord> stores;
  EntityRecord* carrier = nullptr;

  // Kept by the Mailbox.
  std::uint64_t delivery = 0;  ///< The last one that carries a copy of the entity,
  std::size_t place = 0;       ///< and where in it.
  bool is_changed = false;

  [[nodiscard]] bool is_loaded() const noexcept { return !own_viewpoints.empty(); }

  /// The entity whose place decides how much of this is seen.
  [[nodiscard]] const Entity& located() const {
    return carrier != nullptr ? carrier->entity : entity;
  }
};

}  // namespace repnet::client
