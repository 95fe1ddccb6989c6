#pragma once

#include <map>
#include <tuple>

#include "repnet/live_effects.hpp"
#include "repnet/sound/mixer.hpp"

namespace repnet {

/// Keeps a Mixer playing what a Client's entities and effects sound like, the loudest first when
/// voices run short. It is the mixer's controlling thread. Set Senses::sound to get the recordings.
class Soundscape {
 public:
  /// One frame of the exercise, as a Client and LiveEffects give it.
  struct Scene {
    std::span<const Entity> entities;
    std::span<const Event> events;
    std::span<const LiveEffect> effects;
  };

  /// The mixer must outlive this.
  explicit Soundscape(sound::Mixer& mixer) : mixer_{mixer} {}

  /// The listener is in world axes.
  void update(const Scene& scene, const sound::Listener& listener, Time now);

 private:
  /// An entity, one of its representation's recordings, and the effect that plays it, if any.
  using Key = std::tuple<dis::EntityId, Checksum, const Recording*, std::string>;

  struct Cue {
    Key key;
    std::shared_ptr<const Clip> clip;  ///< Null if it has not arrived.
    sound::Source source;
    double pascals_heard = 0;
  };

  void cue(const Sound& sound, const Assets& assets, const dis::EntityId& id, double driver,
           const sound::Source& place, const std::string& effect = {});
  void cue_entity(const Entity& entity, std::string_view when, Time now,
                  const glm::dvec3* at = nullptr);
  void play_loops(std::span<const Entity> entities);

  sound::Mixer& mixer_;
  glm::dvec3 listener_{0};
  std::vector<Cue> loops_;                                    ///< Of this frame.
  std::map<Key, std::optional<sound::Mixer::Voice>> voices_;  ///< The last frame's loops.
  std::vector<dis::EntityId> known_;  ///< The last frame's entities, sorted.
};

}  // namespace repnet
