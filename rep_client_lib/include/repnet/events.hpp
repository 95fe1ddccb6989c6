#pragma once

#include <variant>

#include "repnet/dis/pdu.hpp"
#include "repnet/entity.hpp"

namespace repnet {

/// An entity is new, or has changed its type or its checksum.
struct EntityAnnounced {
  dis::EntityId id;
  EntityType type;
  std::optional<Checksum> checksum;
};

struct EntityRemoved {
  dis::EntityId id;
  bool timed_out = false;  ///< Or crowded out at the limit. Otherwise its host withdrew it.
};

/// An entity has something else to be drawn with: another level, state or representation.
struct DrawableChanged {
  dis::EntityId id;
  std::shared_ptr<const Drawable> drawable;  ///< Never null.
  bool stand_in = false;
};

/// Every blob of a representation has been checked and is in the cache, but for declined maps.
struct RepresentationComplete {
  Root root;
  bool from_cache = false;               ///< Nothing had to be fetched.
  std::optional<EntityType> prefetched;  ///< Set if this ends a call of Client::prefetch().
  bool stand_in = false;                 ///< The model is for another type than that.
};

/// Nobody serves this checksum or this type. The client goes on asking, twice a minute.
struct Unavailable {
  std::variant<Checksum, EntityType> subject;
  Error reason;
  /// Set if this ends a call of Client::prefetch(). That also ends so if the cache refuses the
  /// model.
  std::optional<EntityType> prefetched;
  bool stand_in = false;  ///< The checksum is of a model for another type than that.
};

/// Something went wrong that the client works around, such as a full disk or a damaged blob.
struct Warning {
  Error error;
};

/// The capture has run out, and all that it set off has arrived or been given up on.
struct ReplayEnded {
  std::optional<Error> error;  ///< If the file was cut short.
};

struct Event {
  Time time{};
  /// Later releases add alternatives, so ignore those that you do not know.
  std::variant<EntityAnnounced, EntityRemoved, DrawableChanged, RepresentationComplete, Unavailable,
               dis::Fire, dis::Detonation, Warning, ReplayEnded>
      what;

  /// `if (const auto* changed = event.as<DrawableChanged>()) ...`
  template <class Kind>
  [[nodiscard]] const Kind* as() const noexcept {
    return std::get_if<Kind>(&what);
  }
};

}  // namespace repnet
