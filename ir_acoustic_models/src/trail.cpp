#include "trail.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace repnet::sound {

void Trail::record(double time_s, const Source& source) noexcept {
  if (count_ > 0 && time_s - before(0).time_s > 2 * spacing_s) {
    // It held steady through the gap, and must not be heard to change all along it.
    Key held = before(0);
    held.source.position += held.source.velocity * (time_s - spacing_s / 10 - held.time_s);
    held.time_s = time_s - spacing_s / 10;
    keys_[count_++ % capacity] = held;
  } else if (count_ >= 2 && before(0).time_s - before(1).time_s < spacing_s) {
    --count_;
  }
  keys_[count_++ % capacity] = {time_s, source};
}

Arrival Trail::arrival(double time_s, const Listener& listener, double sound_speed) const noexcept {
  const auto has_arrived = [&](const Key& key) {
    return glm::distance(key.source.position, listener.position) <=
           sound_speed * (time_s - key.time_s);
  };
  std::size_t age = 0;
  while (age + 1 < std::min(count_, capacity) && !has_arrived(before(age))) ++age;
  const auto& [key_time_s, source] = before(age);

  // The delay d solves |offset - velocity d| = c d, for a source that kept its course.
  const glm::dvec3 offset =
      source.position + source.velocity * (time_s - key_time_s) - listener.position;
  const double along = glm::dot(offset, source.velocity);
  const double slack = sound_speed * sound_speed - glm::dot(source.velocity, source.velocity);
  const double delay_s =
      (std::sqrt(along * along + slack * glm::dot(offset, offset)) - along) / slack;

  Arrival heard{.left_at_s = time_s - delay_s,
                .distance_m = sound_speed * delay_s,
                .pascals = source.pascals,
                .pitch = source.pitch};
  heard.direction = (offset - source.velocity * delay_s) / std::max(heard.distance_m, 1.0);
  if (age > 0 && before(age - 1).time_s > key_time_s) {
    const Key& next = before(age - 1);
    const double share =
        std::clamp((heard.left_at_s - key_time_s) / (next.time_s - key_time_s), 0.0, 1.0);
    heard.pascals = std::lerp(heard.pascals, next.source.pascals, share);
    heard.pitch = std::lerp(heard.pitch, next.source.pitch, share);
  }
  heard.pitch *= doppler_ratio(-glm::dot(source.velocity, heard.direction),
                               glm::dot(listener.velocity, heard.direction), sound_speed);
  return heard;
}

}  // namespace repnet::sound
