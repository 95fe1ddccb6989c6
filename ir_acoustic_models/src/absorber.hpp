#pragma once

#include <array>
#include <complex>
#include <kissfft/kissfft.hh>
#include <vector>

#include "repnet/sound/mixer.hpp"

namespace repnet::sound {

using Block = std::array<float, Mixer::block_frames>;

/// How a voice is heard at one moment.
struct Reception {
  double distance_m = 0;
  float left = 0;  ///< A gain, as is `right`.
  float right = 0;
};

/// The air's absorption, for any number of voices at a fixed cost. There is a bus for each of a
/// ladder of distances, with a linear-phase filter that follows ISO 9613-1. A voice is shared
/// between the two buses nearest to its own distance.
class Absorber {
 public:
  /// By how much the filters delay everything.
  static constexpr std::size_t delay_frames = Mixer::block_frames / 2;

  explicit Absorber(const Air& air);

  /// Everything slides from `from` to `to` over the block.
  void add(const Block& samples, const Reception& from, const Reception& to) noexcept;

  /// Filters and sums what has been added, and starts a new block.
  void finish(std::span<float, 2 * Mixer::block_frames> stereo) noexcept;

 private:
  static constexpr std::size_t points = 2 * Mixer::block_frames;
  /// Left is real and right imaginary, so one transform serves both.
  using Signal = std::array<std::complex<float>, points>;

  struct Bus {
    double distance_m = 0;
    std::array<float, points> response{};  ///< Real: the delay is left to finish().
    Block left{};
    Block right{};
    bool is_used = false;
  };

  /// The nearer of the two buses for a distance, and the share that the further one takes.
  [[nodiscard]] std::pair<std::size_t, float> rung(double distance_m) const noexcept;
  void design(Bus& bus, const Air& air);

  kissfft<float> forward_{points, false};
  kissfft<float> inverse_{points, true};
  std::vector<Bus> buses_;
  Signal signal_{};
  Signal spectrum_{};
  Signal sum_{};
  std::array<std::complex<float>, Mixer::block_frames> overlap_{};
};

}  // namespace repnet::sound
