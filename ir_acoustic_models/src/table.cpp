#include "repnet/reflection/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "repnet/byte_io.hpp"

namespace repnet::reflection {
namespace {

struct Share {
  std::size_t index = 0;
  double weight = 0;
};
using Neighbours = std::array<Share, 2>;

Neighbours along(std::span<const float> axis, double value) {
  if (!(value > axis.front())) return {{{0, 1}, {}}};
  if (value >= axis.back()) return {{{axis.size() - 1, 1}, {}}};
  const auto above = static_cast<std::size_t>(std::ranges::upper_bound(axis, value) - axis.begin());
  const double share = (value - axis[above - 1]) / (double{axis[above]} - axis[above - 1]);
  return {{{above - 1, 1 - share}, {above, share}}};
}

Neighbours around(std::size_t count, double azimuth_deg) {
  const double turns = std::isfinite(azimuth_deg) ? azimuth_deg / 360 : 0;
  const double place = (turns - std::floor(turns)) * static_cast<double>(count);
  const auto below = static_cast<std::size_t>(place);
  const double share = place - static_cast<double>(below);
  return {{{below % count, 1 - share}, {(below + 1) % count, share}}};
}

}  // namespace

Aspect Aspect::of(const glm::dvec3& direction) noexcept {
  return {glm::degrees(std::atan2(-direction.x, direction.z)),
          glm::degrees(std::atan2(direction.y, std::hypot(direction.x, direction.z)))};
}

glm::dvec3 Aspect::direction() const noexcept {
  const double azimuth = glm::radians(azimuth_deg);
  const double elevation = glm::radians(elevation_deg);
  return {-std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
          std::cos(azimuth) * std::cos(elevation)};
}

double to_decibels(Kind kind, double cross_section_m2) noexcept {
  const double reference_m2 = kind == Kind::radar ? 1 : 4 * std::numbers::pi;
  return std::max(floor_db, 10 * std::log10(cross_section_m2 / reference_m2));
}

Bytes encode_table(std::span<const double> decibels) {
  Bytes blob;
  ByteWriter out{blob};
  for (const double value : decibels) {
    out.write(static_cast<std::uint16_t>(std::lround(100 * std::clamp(value, floor_db, 300.0))));
  }
  return blob;
}

double look_up_db(const ReflectionTable& table, ByteView blob, const Aspect& aspect,
                  double frequency_hz) noexcept {
  double power = 0;
  for (const Share& frequency : along(table.frequencies_hz, frequency_hz)) {
    for (const Share& elevation : along(table.elevations_deg, aspect.elevation_deg)) {
      const std::size_t row = frequency.index * table.elevations_deg.size() + elevation.index;
      for (const Share& azimuth : around(table.azimuths, aspect.azimuth_deg)) {
        ByteReader cell{blob.subspan(2 * (row * table.azimuths + azimuth.index))};
        const double decibels = static_cast<std::int16_t>(cell.read<std::uint16_t>()) / 100.0;
        power += frequency.weight * elevation.weight * azimuth.weight * std::pow(10, decibels / 10);
      }
    }
  }
  return 10 * std::log10(power);
}

}  // namespace repnet::reflection
