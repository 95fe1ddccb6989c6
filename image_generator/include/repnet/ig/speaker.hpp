#pragma once

#include <memory>

#include "repnet/error.hpp"
#include "repnet/sound/mixer.hpp"

namespace repnet::ig {

/// Plays a mixer on ALSA's default device, from a thread of its own. Full scale is 100 dB SPL, and
/// anything louder turns the volume down for a moment.
class Speaker {
 public:
  /// Fails if there is no device.
  static Result<Speaker> open();
  Speaker(Speaker&&) noexcept;
  Speaker& operator=(Speaker&&) noexcept;
  ~Speaker();

  [[nodiscard]] sound::Mixer& mixer() noexcept;

 private:
  struct State;
  explicit Speaker(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace repnet::ig
