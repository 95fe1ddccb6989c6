#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "repnet/description.hpp"

namespace repnet {

bool Light::is_lit(std::uint32_t appearance_bits, double time_s) const noexcept {
  if (!any_holds(when, appearance_bits)) return false;
  const double since_s = time_s - phase_s;
  return period_s <= 0 || since_s - period_s * std::floor(since_s / period_s) < flash_s;
}

glm::mat4 Station::mounting(const glm::vec3& anchor) const noexcept {
  const glm::vec3 forward = glm::normalize(place.direction);
  const glm::vec3 left = glm::normalize(glm::cross(up, forward));
  const glm::mat3 turn{left, glm::cross(forward, left), forward};
  glm::mat4 mounting{turn};
  mounting[3] = {place.position - turn * anchor, 1};
  return mounting;
}

EntityType Description::conditions_type() const noexcept {
  return conditions_for.value_or(entity_types.empty() ? EntityType{} : entity_types.front());
}

std::vector<const Level*> Description::all_levels() const {
  std::vector<const Level*> all;
  const auto add = [&](const std::vector<Level>& levels) {
    for (const Level& level : levels) all.push_back(&level);
  };
  for (const State& state : states) {
    add(state.levels);
    add(state.infrared_levels);
  }
  for (const Switch& one : switches) {
    for (const Switch::Geometry& geometry : one.geometry) add(geometry.levels);
  }
  for (const Livery& livery : liveries) add(livery.materials);
  return all;
}

std::vector<BlobIndex> Description::part_clips() const {
  std::vector<BlobIndex> clips;
  for (const Part& part : parts) {
    for (const Joint& joint : part.joints) {
      if (joint.clip) clips.push_back(*joint.clip);
    }
  }
  return clips;
}

const Station* Description::station(std::uint32_t number) const noexcept {
  const auto found = std::ranges::find(stations, number, &Station::number);
  return found == stations.end() ? nullptr : &*found;
}

}  // namespace repnet
