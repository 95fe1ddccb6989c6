#include "absorber.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "repnet/detail/platform/compiler.hpp"

namespace repnet::sound {
namespace {

// 0 m, then 32 m to 16 km by factors of √2, which keeps losses of up to 24 dB within 1 dB.
constexpr std::size_t bus_count = 20;
constexpr double first_rung_m = 32;
constexpr int frames = Mixer::block_frames;

REPNET_WIDEST_VECTORS void accumulate(Block& sum, const Block& samples, float from, float to) {
  const float step = (to - from) / frames;
  for (int i = 0; i < frames; ++i) sum[i] += samples[i] * (from + step * static_cast<float>(i));
}

}  // namespace

Absorber::Absorber(const Air& air) : buses_(bus_count) {
  for (std::size_t i = 0; i < bus_count; ++i) {
    if (i > 0) buses_[i].distance_m = first_rung_m * std::exp2(static_cast<double>(i - 1) / 2);
    design(buses_[i], air);
  }
}

void Absorber::design(Bus& bus, const Air& air) {
  const auto from_zero = [](std::size_t i) { return static_cast<double>(std::min(i, points - i)); };
  for (std::size_t i = 0; i < points; ++i) {
    const double loss_db =
        absorption_db_per_km(from_zero(i) * Clip::rate_hz / points, air) * bus.distance_m / 1000;
    spectrum_[i] = static_cast<float>(std::pow(10, -std::min(loss_db, 200.0) / 20));
  }
  // The impulse response is tapered to one block's length, so that convolution does not wrap.
  inverse_.transform(spectrum_.data(), signal_.data());
  for (std::size_t i = 0; i < points; ++i) {
    const double taper = std::clamp(2 * from_zero(i) / delay_frames - 1, 0.0, 1.0);
    signal_[i] *= static_cast<float>(0.5 + 0.5 * std::cos(std::numbers::pi * taper)) / points;
  }
  forward_.transform(signal_.data(), spectrum_.data());
  for (std::size_t i = 0; i < points; ++i) bus.response[i] = spectrum_[i].real() / points;
}

std::pair<std::size_t, float> Absorber::rung(double distance_m) const noexcept {
  const auto far = std::ranges::upper_bound(buses_.begin() + 1, buses_.end() - 1, distance_m, {},
                                            &Bus::distance_m);
  const auto near = far - 1;
  const double share = (distance_m - near->distance_m) / (far->distance_m - near->distance_m);
  return {near - buses_.begin(), static_cast<float>(std::min(share, 1.0))};
}

void Absorber::add(const Block& samples, const Reception& from, const Reception& to) noexcept {
  const auto share_of = [](std::size_t bus, const std::pair<std::size_t, float>& at) {
    if (bus == at.first) return 1 - at.second;
    return bus == at.first + 1 ? at.second : 0;
  };
  const auto before = rung(from.distance_m);
  const auto after = rung(to.distance_m);
  for (std::size_t i = std::min(before, after).first; i <= std::max(before, after).first + 1; ++i) {
    const float first = share_of(i, before);
    const float last = share_of(i, after);
    if (first == 0 && last == 0) continue;
    accumulate(buses_[i].left, samples, first * from.left, last * to.left);
    accumulate(buses_[i].right, samples, first * from.right, last * to.right);
    buses_[i].is_used = true;
  }
}

void Absorber::finish(std::span<float, 2 * Mixer::block_frames> stereo) noexcept {
  sum_.fill({});
  signal_.fill({});
  for (Bus& bus : buses_) {
    if (!std::exchange(bus.is_used, false)) continue;
    // In the middle, with room on both sides for the filter to ring.
    for (int i = 0; i < frames; ++i) signal_[delay_frames + i] = {bus.left[i], bus.right[i]};
    bus.left.fill(0);
    bus.right.fill(0);
    forward_.transform(signal_.data(), spectrum_.data());
    for (std::size_t i = 0; i < points; ++i) sum_[i] += spectrum_[i] * bus.response[i];
  }
  inverse_.transform(sum_.data(), signal_.data());
  for (std::size_t i = 0; i < frames; ++i) {
    const std::complex<float> frame = signal_[i] + std::exchange(overlap_[i], signal_[frames + i]);
    stereo[2 * i] = frame.real();
    stereo[2 * i + 1] = frame.imag();
  }
}

}  // namespace repnet::sound
