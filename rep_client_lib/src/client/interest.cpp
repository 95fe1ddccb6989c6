#include "client/interest.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "client/decoder.hpp"

namespace repnet::client {

bool is_in_range(const Entity& entity, std::span<const Viewpoint> viewpoints, Time now) {
  if (viewpoints.empty()) return true;
  const glm::dvec3 position = entity.pose_at(now).position;
  return std::ranges::any_of(viewpoints, [&](const Viewpoint& viewpoint) {
    return glm::distance(position, viewpoint.position) <= viewpoint.max_range_m;
  });
}

std::optional<std::size_t> level_wanted(const Entity& entity, const Description& description,
                                        std::size_t state, Sensor sensor,
                                        std::optional<std::size_t> on_show,
                                        std::span<const Viewpoint> viewpoints, Time now) {
  const std::vector<Level>& levels = levels_of(description, state, sensor);
  if (levels.empty()) return std::nullopt;
  if (viewpoints.empty())
    return sensor == Sensor::visual ? std::optional<std::size_t>{0} : std::nullopt;

  const bool has_skin = !description.states[state].infrared_levels.empty();
  const glm::dvec3 position = entity.pose_at(now).position;
  // The near end of a ship can be far nearer than its middle.
  const double radius_m = glm::length(description.bounds.size()) / 2;
  std::optional<std::size_t> finest;
  for (const Viewpoint& viewpoint : viewpoints) {
    const double range_m = glm::distance(position, viewpoint.position);
    if ((has_skin && viewpoint.sensor != sensor) || !(range_m <= viewpoint.max_range_m)) continue;
    const std::size_t level =
        choose_level(levels, viewpoint.optics, std::max(range_m - radius_m, 0.0), on_show);
    finest = std::min(level, finest.value_or(level));
  }
  return finest;
}

}  // namespace repnet::client
