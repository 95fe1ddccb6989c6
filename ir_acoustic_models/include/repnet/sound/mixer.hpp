#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <span>

#include "repnet/clip.hpp"
#include "repnet/sound/air.hpp"

namespace repnet::sound {

// Positions are metres and velocities m/s, in any Cartesian axes in which the air is still.

struct Listener {
  glm::dvec3 position{0};
  glm::dvec3 velocity{0};
  glm::dvec3 right{1, 0, 0};  ///< A unit vector, out of the right ear.
};

/// A source as it is now. It is heard so once the sound has had time to travel.
struct Source {
  glm::dvec3 position{0};
  glm::dvec3 velocity{0};  ///< Taken as no more than Mach 0.9.
  double pascals = 1;      ///< RMS, at 1 m.
  double pitch = 1;        ///< A ratio of frequencies.
};

/// Mixes clips to stereo, with spreading, absorption, travel delay, Doppler shift and placement.
/// One thread may call mix(), which neither allocates nor locks, while one other calls the rest.
/// Anything with a number that is not finite is ignored.
class Mixer {
 public:
  /// It works in blocks of this many frames, and takes orders between them.
  static constexpr std::size_t block_frames = 512;

  /// Names a voice. Once that has ended, orders for it do nothing.
  struct Voice {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
  };

  enum class Onset : std::uint8_t {
    now,      ///< Silent until the sound has travelled.
    earlier,  ///< A loop that was going on before we came to listen.
  };

  explicit Mixer(std::size_t voices = 256, const Air& air = {});
  Mixer(const Mixer&) = delete;
  Mixer& operator=(const Mixer&) = delete;
  ~Mixer();

  /// Nothing if every voice is busy, or the clip is silent. A one-shot ends by itself.
  std::optional<Voice> play(std::shared_ptr<const Clip> clip, const Source& source,
                            Onset onset = Onset::now);
  void update(Voice voice, const Source& source);
  /// The voice ends when the last of its sound has reached the listener.
  void stop(Voice voice);
  void set_listener(const Listener& listener);

  [[nodiscard]] std::size_t voices() const noexcept;
  [[nodiscard]] std::size_t busy_voices() const noexcept;

  /// Fills any number of frames at Clip::rate_hz, left then right, with pressure in pascals.
  void mix(std::span<float> stereo) noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace repnet::sound
