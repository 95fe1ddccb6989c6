#pragma once

#include <span>
#include <vector>

#include "repnet/events.hpp"

namespace repnet {

/// An effect that is to be seen now. Vectors are in world axes.
struct LiveEffect {
  std::shared_ptr<const Effect> effect;
  std::shared_ptr<const Assets> assets;  ///< For its texture and sound. Null if the cause has none.
  dis::EntityId cause;
  glm::dvec3 position{0};
  glm::dvec3 direction{0};  ///< A unit vector, or zero.
  glm::dvec3 velocity{0};   ///< m/s: a tracer's own, or that of the entity that it is fixed to.
  /// Since its Fire or Detonation. An effect of appearance has no age: it lasts while the bits do.
  double age_s = 0;
  bool is_new = false;  ///< This is the first update to have its Fire or Detonation.
};

/// Turns a Client's events and appearance bits into the effects that their causes have published.
///
///     const auto events = client.poll();
///     for (const LiveEffect& effect : effects.update(client.entities(), events, now))
///     draw(effect);
class LiveEffects {
 public:
  /// Of brief effects. Beyond this the oldest go.
  static constexpr std::size_t max_count = 4096;

  /// The result lasts until the next call. `speed` is that of a replay.
  std::span<const LiveEffect> update(std::span<const Entity> entities,
                                     std::span<const Event> events, Time now, double speed = 1);

 private:
  struct Brief {
    LiveEffect start;
    Time started{};
    double lasts_s = 0;
  };

  std::vector<Brief> brief_;
  std::vector<LiveEffect> live_;
};

}  // namespace repnet
