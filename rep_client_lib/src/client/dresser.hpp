#pragma once

#include "client/drawable_cache.hpp"
#include "client/mailbox.hpp"
#include "repnet/lan/holding.hpp"

namespace repnet::client {

/// Puts on show the best level of an entity's state that is at hand, and has a better one decoded.
/// An entity keeps what it has until something else is ready, so it never flickers back to a box.
class Dresser {
 public:
  Dresser(DrawableCache& drawables, Mailbox& mailbox, const Senses& senses)
      : drawables_{drawables}, mailbox_{mailbox}, senses_{senses} {}

  /// Adds to `wanted` the blobs that the entity needs from these viewpoints.
  void dress(Tracked& tracked, const lan::Holding& holding, std::span<const Viewpoint> viewpoints,
             lan::BlobSet& wanted, Time now);
  void undress(Tracked& tracked, Time now);

 private:
  void approach(Tracked& tracked, const lan::Holding& holding, const Look& target, Time now);
  void show(Tracked& tracked, Sensor sensor, std::shared_ptr<const Drawable> drawable, Time now);
  void equip(Tracked& tracked, std::shared_ptr<const Assets> assets);

  DrawableCache& drawables_;
  Mailbox& mailbox_;
  Senses senses_;
};

}  // namespace repnet::client
