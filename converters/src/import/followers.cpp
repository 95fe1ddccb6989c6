#include "import/followers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <glm/gtc/quaternion.hpp>
#include "import/field_switches.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

void follow_gear(Part& part, const EntityType& type) {
  constexpr float gear_travel_s = 4;
  for (Joint& joint : part.joints) {
    if (joint.metric != Metric::position || !joint.goals.empty()) continue;
    joint.goals = {{while_on(type, "gear_down"), 1}, {{Condition{}}, 0}};
    if (!joint.clip && joint.travel_s == Joint{}.travel_s) joint.travel_s = gear_travel_s;
  }
}

/// A door opens to the far end of the first of its joints that has ends. A launcher is raised.
void follow_field(FoundPart& found, const EntityType& type, Workspace& workspace) {
  const std::string_view fields =
      found.follows.empty() ? fields_for_name(found.part.name) : found.follows;
  const appearance::Field* field = first_field(type, fields);
  if (field == nullptr ||
      !among(field->name, "hatch canopy ramp cargo_doors launcher periscope snorkel"))
    return;
  bool follows = false;
  for (Joint& joint : found.part.joints) {
    const bool is_meant = found.follows.empty() ? !follows && (field->name != "launcher" ||
                                                               joint.metric == Metric::elevation)
                                                : joint.metric == Metric::position;
    if (!is_meant || !joint.limits || joint.clip) continue;
    const auto [min, max] = *joint.limits;
    joint.goals = {{while_on(type, field->name), max - joint.rest >= joint.rest - min ? max : min}};
    follows = true;
  }
  if (follows)
    workspace.note(fmt::format("'{}' follows the field {}", found.part.name, field->name));
}

void pop_hatch(Joint& joint, const EntityType& type) {
  constexpr float popped_share = 0.2F;
  const auto popped = appearance::conditions_for(type, "hatch", "popped");
  if (!popped || joint.goals.empty() || joint.goals.front().when != while_on(type, "hatch")) return;
  const float shut = joint.goals.size() > 1 ? joint.goals.back().value : joint.rest;
  joint.goals.insert(joint.goals.begin() + 1,
                     {*popped, std::lerp(shut, joint.goals.front().value, popped_share)});
}

void roll(FoundPart& wheel) {
  const float radius_m = wheel.bounds.size().y / 2;
  const bool turns_about_its_middle =
      radius_m > 0.02F &&
      std::abs(wheel.part.pivot.y - wheel.bounds.centre().y) < 0.1F * radius_m &&
      std::abs(wheel.part.pivot.z - wheel.bounds.centre().z) < 0.1F * radius_m;
  for (Joint& joint : wheel.part.joints) {
    // Elevation raises the front, and a wheel that rolls forwards lowers it.
    if (turns_about_its_middle && joint.metric == Metric::elevation && !joint.limits &&
        joint.idle_rate == 0)
      joint.per_metre = std::round(-1000 / radius_m) / 1000;
  }
}

/// The angle about y at which the smallest rectangle holds the part, seen from above. It is 0
/// unless that rectangle is clearly smaller than the one along the vehicle's axes.
float steering_of(const Mesh& mesh, PartIndex part) {
  const auto area_at = [&](int degrees) {
    const glm::mat3 back{
        glm::angleAxis(glm::radians(static_cast<float>(-degrees)), glm::vec3{0, 1, 0})};
    Bounds bounds;
    for (const Primitive& faces : mesh.primitives) {
      if (faces.part != part) continue;
      for (const glm::vec3& position : faces.positions) bounds.include(back * position);
    }
    return bounds.empty() ? 0 : bounds.size().x * bounds.size().z;
  };
  int best = 0;
  float least = 0.9F * area_at(0);
  for (int degrees = -44; degrees <= 44; ++degrees) {
    if (const float area = area_at(degrees); area < least)
      std::tie(best, least) = std::pair{degrees, area};
  }
  return glm::radians(static_cast<float>(best));
}

/// The change of UV for each metre forwards, on the largest of the faces that lie lowest.
std::optional<glm::vec2> uvs_along_ground(const Mesh& mesh, PartIndex part) {
  Bounds bounds;
  for (const Primitive& faces : mesh.primitives) {
    if (faces.part != part) continue;
    for (const glm::vec3& position : faces.positions) bounds.include(position);
  }
  std::optional<glm::vec2> best;
  float largest = 0;
  for (const Primitive& faces : mesh.primitives) {
    for (std::size_t i = 0; faces.part == part && !faces.uvs.empty() && i < faces.indices.size();
         i += 3) {
      const auto sides = [&](const auto& values) {
        return std::array{values[faces.indices[i + 1]] - values[faces.indices[i]],
                          values[faces.indices[i + 2]] - values[faces.indices[i]]};
      };
      const auto [a, b] = sides(faces.positions);
      const auto [u, v] = sides(faces.uvs);
      const float area = a.x * b.z - a.z * b.x;  // Seen from above.
      const float top = faces.positions[faces.indices[i]].y + std::max({0.0F, a.y, b.y});
      if (top > bounds.min.y + 0.25F * bounds.size().y || std::abs(area) <= largest) continue;
      largest = std::abs(area);
      best = glm::round((a.x * v - b.x * u) / area * 1000.0F) / 1000.0F;
    }
  }
  return best == glm::vec2{0} ? std::nullopt : best;
}

}  // namespace

void add_followers(std::span<FoundPart> parts, const EntityType& type, Workspace& workspace) {
  for (FoundPart& found : parts) {
    const bool is_users = found.setting != nullptr && !found.setting->joints.empty();
    const bool is_wheel =
        found.kind != nullptr && found.kind->first_class == part_class::left_wheel;
    if (found.part.dis_class == part_class::landing_gear && type.is_aircraft()) {
      follow_gear(found.part, type);
    } else if (!is_users && is_wheel) {
      // An aircraft's speed is no measure of its wheels'.
      if (!type.is_aircraft() && found.doubt.empty()) roll(found);
    } else if (!is_users) {
      follow_field(found, type, workspace);
    }
    for (Joint& joint : found.part.joints) pop_hatch(joint, type);
  }
}

void align_axles(std::span<const FoundPart> found, const Mesh& finest, std::span<Part> parts) {
  for (std::uint32_t i = 0; i < found.size(); ++i) {
    if (found[i].setting != nullptr && !found[i].setting->joints.empty()) continue;
    for (Joint& joint : parts[i].joints) {
      if (joint.per_metre == 0 || std::abs(joint.axis.x) != 1) continue;
      const float steering = steering_of(finest, PartIndex{i});
      if (steering != 0) joint.axis = glm::angleAxis(steering, glm::vec3{0, 1, 0}) * joint.axis;
    }
  }
}

Result<> add_scrolling(std::span<const FoundPart> found, const Mesh& finest,
                       std::span<Part> parts) {
  for (std::uint32_t i = 0; i < found.size(); ++i) {
    const PartSetting* setting = found[i].setting;
    if (setting == nullptr || !setting->is_track) continue;
    const std::optional<glm::vec2> scroll = uvs_along_ground(finest, PartIndex{i});
    if (!scroll) {
      return Error{.file = setting->where,
                   .cause = fmt::format(
                       "track '{}' has no texture that runs along its lowest faces", setting->name),
                   .remedy = "map a repeating texture along the belt, or remove 'track'"};
    }
    parts[i].scroll = *scroll;
    if (setting->joints.empty()) parts[i].joints.clear();
  }
  return {};
}

}  // namespace repnet::convert
