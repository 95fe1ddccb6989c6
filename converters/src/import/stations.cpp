#include "import/stations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "import/comments.hpp"
#include "import/states.hpp"
#include "repnet/try.hpp"

namespace repnet::convert {
namespace {

/// A CDB point's own +Y is forward and its +Z is up.
Station station_at_point(std::size_t node, std::span<const PartedView> levels) {
  const Scene& scene = *levels.front().view->scene;
  const glm::dmat4 axes = scene.to_model * scene.nodes[node].to_file;
  return {.name = scene.label(node),
          .place = {part_of(node, levels), rounded(axes[3]),
                    rounded(glm::normalize(glm::dvec3{axes[1]}))},
          .up = rounded(glm::normalize(glm::dvec3{axes[2]}))};
}

/// As CDB counts namesakes: from left to right, then from the rear, then from below.
std::vector<Station> points_named(std::string_view name, std::span<const PartedView> levels) {
  const Scene& scene = *levels.front().view->scene;
  std::vector<Station> points;
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    const Node& node = scene.nodes[i];
    if (!node.excluded && !node.comment.empty() && read_annotation(node.comment).point == name)
      points.push_back(station_at_point(i, levels));
  }
  const auto rank = [](const Station& point) {
    const glm::vec3& position = point.place.position;
    return std::array{-position.x, position.z, position.y};
  };
  std::erase_if(points, [](const Station& point) {
    return !std::isfinite(glm::length(point.place.position + point.place.direction + point.up));
  });
  std::ranges::stable_sort(points, {}, rank);
  points.erase(std::ranges::unique(points, {}, rank).begin(), points.end());
  return points;
}

Result<Station> station_of(const StationSetting& setting, std::span<const PartedView> levels,
                           std::span<const FoundPart> parts, const Frame& frame) {
  const Scene& scene = *levels.front().view->scene;
  Station station;
  REPNET_TRY(const auto nodes, nodes_named(scene, setting.node.list, setting.node.where));
  if (!nodes.empty()) {
    station = station_at_point(nodes.front(), levels);
    if (read_annotation(scene.nodes[nodes.front()].comment).point.empty())
      station = {.place = {station.place.part, station.place.position}};
  }
  station.name = setting.name;
  station.number = setting.number;
  const auto& [part, position, direction] = setting.place;
  if (position) station.place.position = rounded(frame.point(*position));
  if (direction) station.place.direction = rounded(frame.direction(*direction));
  if (setting.up) station.up = rounded(frame.direction(*setting.up));
  if (!part.list.empty()) {
    REPNET_TRY(station.place.part, part_named(parts, part.list.front(), part.where));
  }
  if (glm::length(glm::cross(station.up, station.place.direction)) > 0.02F) return station;
  return Error{.file = setting.where,
               .cause = fmt::format("station '{}' points along its own up", setting.name),
               .remedy = "give it an 'up' that is across its direction"};
}

}  // namespace

Result<> add_stations(const Settings& settings, std::span<const PartedView> levels,
                      std::span<const FoundPart> parts, const Frame& frame, Workspace& workspace,
                      Description& description) {
  for (const StationSetting& setting : settings.features.stations) {
    REPNET_TRY(description.stations.emplace_back(), station_of(setting, levels, parts, frame));
  }
  if (description.stations.empty()) {
    description.stations = points_named("attach_point", levels);
    for (std::uint32_t number = 0; Station & station : description.stations)
      station.number = ++number;
    if (!description.stations.empty())
      workspace.note(
          "its attach points are stations, numbered from 1 at the left; a [[station]] in "
          "vehicle.toml gives one another number");
  }

  const std::vector<Station> anchors = points_named("anchor_point", levels);
  if (!anchors.empty()) description.anchor = anchors.front().place.position;
  if (settings.anchor) description.anchor = rounded(frame.point(*settings.anchor));
  return {};
}

}  // namespace repnet::convert
