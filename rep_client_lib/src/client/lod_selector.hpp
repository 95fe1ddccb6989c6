#pragma once

#include "client/drawable_cache.hpp"
#include "client/mailbox.hpp"
#include "repnet/lan/partial_representation.hpp"

namespace repnet::client {

/// Puts on show the best level of an entity's state that is at hand, and has a better one decoded.
/// An entity keeps what it has until something else is ready, so it never flickers back to a box.
class LodSelector {
 public:
  LodSelector(DrawableCache& drawables, Mailbox& mailbox, const Senses& senses)
      : drawables_{drawables}, mailbox_{mailbox}, senses_{senses} {}

  /// Adds to `wanted` the blobs that the entity needs from these viewpoints.
  void select(EntityRecord& record, const lan::PartialRepresentation& partial,
              std::span<const Viewpoint> viewpoints, lan::BlobSet& wanted, Time now);
  void clear(EntityRecord& record, Time now);

  /// Gives each of the entity's stores the drawable that its type's record has.
  void list_stores(EntityRecord& carrier);

 private:
  void approach(EntityRecord& record, const lan::PartialRepresentation& partial,
                const DrawableKey& target, Time now);
  void show(EntityRecord& record, Sensor sensor, std::shared_ptr<const Drawable> drawable,
            Time now);
  void set_assets(EntityRecord& record, std::shared_ptr<const Assets> assets);

  DrawableCache& drawables_;
  Mailbox& mailbox_;
  Senses senses_;
};

}  // namespace repnet::client
