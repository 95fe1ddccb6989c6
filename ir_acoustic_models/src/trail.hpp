#pragma once

#include <array>
#include <optional>

#include "repnet/sound/mixer.hpp"

namespace repnet::sound {

/// What a listener hears of a source at one moment.
struct Arrival {
  double left_at_s = 0;  ///< When this sound left the source.
  double distance_m = 0;
  glm::dvec3 direction{0};  ///< Towards the source: a unit vector, or shorter within a metre.
  double pascals = 0;       ///< At 1 m.
  double pitch = 1;         ///< With the Doppler shift.
};

/// A source's recent past, in which to look up the sound that is only now arriving.
class Trail {
 public:
  void clear() noexcept { count_ = 0; }
  /// @pre Times do not fall, and the source is subsonic.
  void record(double time_s, const Source& source) noexcept;
  /// @pre Something has been recorded.
  [[nodiscard]] Arrival arrival(double time_s, const Listener& listener,
                                double sound_speed) const noexcept;

 private:
  struct Key {
    double time_s = 0;
    Source source;
  };

  // Eight seconds, or 2.7 km. Sound from further off is heard as it was then, extrapolated.
  static constexpr std::size_t capacity = 40;
  static constexpr double spacing_s = 0.2;

  [[nodiscard]] const Key& before(std::size_t age) const noexcept {
    return keys_[(count_ - 1 - age) % capacity];
  }

  std::array<Key, capacity> keys_{};
  std::size_t count_ = 0;
};

}  // namespace repnet::sound
