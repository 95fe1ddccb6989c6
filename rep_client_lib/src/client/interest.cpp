#include "client/interest.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "client/drawable_key.hpp"

namespace repnet::client {

bool is_in_range(const Entity& entity, std::span<const Viewpoint> viewpoints, Time now) {
  if (viewpoints.empty()) return true;
  const glm::dvec3 position = entity.pose_at(now).position;
  return std::ranges::any_of(viewpoints, [&](const Viewpoint& viewpoint) {
    return glm::distance(position, viewpoint.position) <= viewpoint.max_range_m;
  });
}

std::optional<LevelWanted> level_wanted(const Entity& entity, const Description& description,
                                        std::size_t state, Sensor sensor,
                                        std::optional<std::size_t> on_show,
                                        std::span<const Viewpoint> viewpoints, Time now) {
  const std::vector<Level>& levels = levels_of(description, state, sensor);
  if (levels.empty()) return std::nullopt;
  if (viewpoints.empty())
    return sensor == Sensor::visual ? std::optional{LevelWanted{}} : std::nullopt;

  const bool has_skin = !description.states[state].infrared_levels.empty();
  const glm::dvec3 position = entity.pose_at(now).position;
  // The near end of a ship can be far nearer than its middle.
  const double radius_m = glm::length(description.bounds.size()) / 2;
  std::optional<LevelWanted> finest;
  for (const Viewpoint& viewpoint : viewpoints) {
    const double range_m = glm::distance(position, viewpoint.position);
    if ((has_skin && viewpoint.sensor != sensor) || !(range_m <= viewpoint.max_range_m)) continue;
    const std::size_t level =
        choose_level(levels, viewpoint.optics, std::max(range_m - radius_m, 0.0), on_show);
    // Of two vehicles that the viewpoint is right beside, the nearer must still come first.
    const double pixel_m =
        viewpoint.optics.tolerance_pixels *
        pixel_size_m(viewpoint.optics, std::max({range_m - radius_m, range_m / 10, 0.01}));
    if (!finest) finest = {level, pixel_m};
    finest = {std::min(level, finest->level), std::min(pixel_m, finest->pixel_m)};
  }
  return finest;
}

lan::BlobSet assets_wanted(const Entity& entity, const Description& description,
                           const Senses& senses, std::span<const Viewpoint> viewpoints, Time now) {
  const auto sees_heat = [&](const Viewpoint& viewpoint) {
    return viewpoint.sensor == Sensor::infrared && is_in_range(entity, {&viewpoint, 1}, now);
  };
  lan::BlobSet wanted;
  for (const Zone& zone : description.zones) {
    if (zone.mask && std::ranges::any_of(viewpoints, sees_heat)) wanted.insert(*zone.mask);
  }
  // Whatever the range or the state: these must be at hand before the first shot, which may land
  // far from the shooter.
  for (const Effect& effect : description.effects) {
    if (senses.effects && effect.texture) wanted.insert(*effect.texture);
  }
  for (const Sound& sound : description.sounds) {
    for (const Recording& recording : sound.recordings) {
      if (senses.sound) wanted.insert(recording.blob);
    }
  }
  for (const ReflectionTable& table : description.reflection_tables) {
    if (senses.reflection) wanted.insert(table.blob);
  }
  return wanted;
}

}  // namespace repnet::client
