#include "sounds.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "repnet/files.hpp"
#include "repnet/sound_codec.hpp"
#include "repnet/try.hpp"

namespace repnet::samples {
namespace {

using Wave = std::vector<float>;
constexpr double tau = 2 * std::numbers::pi;
constexpr double loop_s = 2;  ///< Every rate below fits it a whole number of times.

/// Noise with little above a frequency, at an RMS near 1.
class Rumble {
 public:
  explicit Rumble(double hz) : pull_{1 - std::exp(-tau * hz / Clip::rate_hz)} {}

  double operator()() {
    const double white = 2.0 * static_cast<double>(random_()) / std::minstd_rand::max() - 1;
    first_ += pull_ * (white - first_);
    second_ += pull_ * (first_ - second_);
    return second_ * std::sqrt(12 / pull_);
  }

 private:
  std::minstd_rand random_;
  double pull_;
  double first_ = 0;
  double second_ = 0;
};

Wave sample(double seconds, const std::function<double(double)>& at_time) {
  Wave wave(std::lround(seconds * Clip::rate_hz));
  for (std::size_t i = 0; i < wave.size(); ++i)
    wave[i] = at_time(static_cast<double>(i) / Clip::rate_hz);
  return wave;
}

/// Jumps to 1 at each beat, and dies away before the next.
double beat(double time, double hz, double sharpness) {
  return std::exp(-sharpness * std::fmod(time * hz, 1));
}

/// Firing strokes, a little uneven from cylinder to cylinder, over intake noise.
Wave diesel(double firing_hz, double noise_hz) {
  return sample(loop_s, [=, noise = Rumble{noise_hz}](double time) mutable {
    double strokes = 0;
    for (int harmonic = 1; harmonic <= 12; ++harmonic) {
      strokes += std::sin(tau * harmonic * firing_hz * time + harmonic * harmonic) / harmonic;
    }
    const double unevenness = 1 + 0.3 * std::sin(tau * firing_hz / 6 * time);
    return strokes * unevenness + noise() * (0.2 + 0.7 * beat(time, firing_hz, 4));
  });
}

Wave tracks() {
  return sample(loop_s, [noise = Rumble{2500}](double time) mutable {
    const double ring = std::sin(tau * 870 * time) + 0.6 * std::sin(tau * 1490 * time);
    return (noise() + 0.6 * ring) * (beat(time, 24, 7) + 0.7 * beat(time, 25.5, 7));
  });
}

Wave rotor() {
  return sample(loop_s, [slap = Rumble{350}, hiss = Rumble{5000}](double time) mutable {
    constexpr double blade_hz = 17;
    return slap() * (0.15 + 1.5 * beat(time, blade_hz, 8)) +
           0.8 * std::sin(tau * 2 * blade_hz * time) + 0.15 * std::sin(tau * 90 * time) +
           0.04 * (hiss() + std::sin(tau * 3400 * time));
  });
}

Wave blaze() {
  return sample(loop_s, [roar = Rumble{180}, crackle = Rumble{6000}](double time) mutable {
    return roar() + crackle() * (beat(time, 3.5, 60) + beat(time, 5.5, 50));
  });
}

/// A crack, a thump and a long roll.
Wave blast(double seconds, double thump_hz) {
  return sample(seconds,
                [=, crack = Rumble{4000}, roll = Rumble{4 * thump_hz}](double time) mutable {
                  const double life = time / seconds;
                  return crack() * std::exp(-60 * life) +
                         2 * std::sin(tau * thump_hz * time) * std::exp(-18 * life) +
                         roll() * std::exp(-4 * life) * (1 - life);
                });
}

Result<> write_wave(const std::filesystem::path& file, const Wave& wave) {
  const auto [lowest, highest] = std::ranges::minmax(wave);
  Wave stereo;
  for (const float value : wave)
    stereo.insert(stereo.end(), 2, 0.9F * value / std::max(-lowest, highest));
  return write_file(file, encode_wav(stereo));
}

}  // namespace

Result<> write_sounds(std::string_view sample, const std::filesystem::path& folder) {
  if (sample == "helicopter") {
    REPNET_CHECK(write_wave(folder / "rotor.wav", rotor()));
    return write_wave(folder / "gun.wav", blast(0.4, 110));
  }
  if (sample != "tank" && sample != "ship") return {};
  REPNET_CHECK(write_wave(folder / "gun.wav", blast(2, 50)));
  if (sample == "ship") return write_wave(folder / "diesels.wav", diesel(24, 250));
  REPNET_CHECK(write_wave(folder / "idle.wav", diesel(42, 500)));
  REPNET_CHECK(write_wave(folder / "full_power.wav", diesel(96, 1400)));
  REPNET_CHECK(write_wave(folder / "tracks.wav", tracks()));
  REPNET_CHECK(write_wave(folder / "burst.wav", blast(2.5, 35)));
  return write_wave(folder / "blaze.wav", blaze());
}

}  // namespace repnet::samples
