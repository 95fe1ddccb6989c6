#pragma once

#include "client/drawable_cache.hpp"
#include "client/mailbox.hpp"
#include "client/memory_planner.hpp"
#include "repnet/lan/partial_representation.hpp"

namespace repnet::client {

/// What the entities of one representation need fetched.
struct Needs {
  lan::BlobSet basic;  ///< For the first picture, the coarsest textured level and the assets.
  lan::BlobSet finer;
  double screen_error = 0;  ///< The worst of what is on show, in pixels.
  /// The grants that these cover, each with the drawable that meets it. Thousands may share one.
  std::map<DrawableKey, DrawableKey> goals;
};

/// Puts on show the best level of an entity's state that is at hand, and has a better one decoded.
/// It goes from its first picture to its coarsest textured level, and from there to what it has
/// been granted. It keeps what it has until something else is ready, so it never flickers back to a
/// box.
class LodSelector {
 public:
  LodSelector(DrawableCache& drawables, MemoryPlanner& planner, Mailbox& mailbox,
              const ClientOptions& options)
      : drawables_{drawables},
        planner_{planner},
        mailbox_{mailbox},
        senses_{options.senses},
        images_by_range_{options.images_by_range} {}

  /// Adds to `needs` the blobs that the entity needs from these viewpoints.
  void select(EntityRecord& record, const lan::PartialRepresentation& partial,
              std::span<const Viewpoint> viewpoints, Needs& needs, Time now);
  void clear(EntityRecord& record, Time now);

  /// Gives each of the entity's stores the drawable that its type's record has.
  void list_stores(EntityRecord& carrier);

 private:
  /// What an entity is to be brought to.
  struct Target {
    DrawableKey look;
    MemoryPlanner::Grant grant;
    double pixel_m = 0;
  };
  /// Of the levels from the granted one down.
  struct Survey {
    std::shared_ptr<const Drawable> finest_decoded;
    std::optional<DrawableKey> finest_held;
    std::optional<DrawableKey> coarsest_held;
    std::optional<DrawableKey> first_textured;  ///< If that is held.
    bool is_arriving = false;
  };

  void pursue(EntityRecord& record, const lan::PartialRepresentation& partial,
              const DrawableKey& wanted, double pixel_m, Needs& needs, Time now);
  [[nodiscard]] Survey survey(const lan::PartialRepresentation& partial, const Target& target);
  void approach(EntityRecord& record, const lan::PartialRepresentation& partial,
                const Target& target, Time now);
  void show_awaited(EntityRecord& record, const Target& target, Time now);
  [[nodiscard]] std::optional<DrawableKey> way_round(const Survey& found, const Target& target,
                                                     const Description& description) const;
  void show(EntityRecord& record, Sensor sensor, std::shared_ptr<const Drawable> drawable,
            Time now);
  void set_assets(EntityRecord& record, std::shared_ptr<const Assets> assets);

  DrawableCache& drawables_;
  MemoryPlanner& planner_;
  Mailbox& mailbox_;
  Senses senses_;
  bool images_by_range_;
};

}  // namespace repnet::client
