#include "repnet/part.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <numbers>

namespace repnet {
namespace {

// DIS body axes (x forward, y right, z down), in model axes.
constexpr glm::vec3 body_x{0, 0, 1};
constexpr glm::vec3 body_y{-1, 0, 0};
constexpr glm::vec3 body_z{0, -1, 0};

constexpr double full_turn = 2 * std::numbers::pi;

/// Whether `dis_class` is one of `count` classes that follow on from `first`.
bool among(std::uint32_t dis_class, std::uint32_t first, std::uint32_t count) {
  constexpr std::uint32_t class_step = 32;
  return dis_class >= first && dis_class < first + count * class_step;
}

Joint spinning(Metric metric, float radians_per_second) {
  Joint joint = Joint::standard(metric);
  joint.idle_rate = radians_per_second;
  return joint;
}

bool is_angle(Metric metric) {
  return metric == Metric::azimuth || metric == Metric::elevation || metric == Metric::rotation;
}

std::optional<float> reported_value(const Part& part, const Joint& joint,
                                    std::span<const PartValue> values) {
  for (const PartValue& value : values) {
    const bool is_ours = value.dis_class == part.dis_class && value.metric == joint.metric;
    if (is_ours && part.dis_class != part_class::none && std::isfinite(value.value))
      return value.value;
  }
  return std::nullopt;
}

double within_limits(const Joint& joint, double value) {
  if (!joint.limits) return value;
  if (is_angle(joint.metric)) {
    // Senders wrap angles as they please: 350 degrees is within limits of -20 to 20.
    const double middle = (joint.limits->min + joint.limits->max) / 2;
    value = middle + std::remainder(value - middle, full_turn);
  }
  return std::clamp<double>(value, joint.limits->min, joint.limits->max);
}

/// The joint runs towards each appearance's goal at a steady rate, for as long as that lasted.
double followed_value(const Joint& joint, std::span<const AppearanceSpan> appearances) {
  Range travel{joint.rest, joint.rest};
  for (const Joint::Goal& goal : joint.goals)
    travel = {std::min(travel.min, goal.value), std::max(travel.max, goal.value)};

  std::optional<double> value;
  for (const AppearanceSpan& span : appearances) {
    const auto found = std::ranges::find_if(
        joint.goals, [&](const Joint::Goal& goal) { return any_holds(goal.when, span.bits); });
    const double goal = found != joint.goals.end() ? found->value : joint.rest;
    if (!value || joint.travel_s <= 0) value = goal;
    if (*value == goal) continue;
    const double reach = (travel.max - travel.min) * std::max(span.seconds, 0.0) / joint.travel_s;
    *value += std::clamp(goal - *value, -reach, reach);
  }
  return value.value_or(joint.rest);
}

double unreported_value(const Joint& joint, const PartInputs& inputs) {
  if (!joint.goals.empty()) return followed_value(joint, inputs.appearances);
  return joint.rest + joint.idle_rate * inputs.running_s + joint.per_metre * inputs.driven_m;
}

double along_curve(std::span<const glm::vec2> curve, double value) {
  const auto above =
      std::ranges::find_if(curve, [&](const glm::vec2& point) { return point.x > value; });
  if (above == curve.begin()) return above->y;
  const glm::vec2& below = *std::prev(above);
  if (above == curve.end()) return below.y;
  return std::lerp(double{below.y}, double{above->y}, (value - below.x) / (above->x - below.x));
}

glm::mat4 moved(const glm::mat4& pose, const Joint& joint, double value,
                const Animations* animations) {
  value = within_limits(joint, value);
  if (joint.clip) {
    if (animations == nullptr || !animations->contains(*joint.clip)) return pose;
    const Animation& clip = *animations->at(*joint.clip);
    if (joint.track >= clip.tracks().size()) return pose;
    const double phase = joint.limits ? value : value - std::floor(value);
    return pose * clip.key_at(joint.track, phase).about(glm::vec3{0});
  }
  const double amount =
      joint.curve.empty() ? (value - joint.rest) * joint.scale : along_curve(joint.curve, value);
  return joint.kind == Joint::Kind::turn
             ? glm::rotate(pose, static_cast<float>(std::remainder(amount, full_turn)), joint.axis)
             : glm::translate(pose, joint.axis * static_cast<float>(amount));
}

}  // namespace

Joint Joint::standard(Metric metric) noexcept {
  const auto slide = [metric](glm::vec3 axis) { return Joint{metric, Kind::slide, axis}; };
  const auto turn = [metric](glm::vec3 axis) { return Joint{metric, Kind::turn, axis}; };
  switch (metric) {
    case Metric::position:
    case Metric::extension:
    case Metric::x:
      return slide(body_x);
    case Metric::y:
      return slide(body_y);
    case Metric::z:
      return slide(body_z);
    case Metric::azimuth:
      return turn(body_z);
    case Metric::elevation:
      return turn(body_y);
    case Metric::rotation:
      return turn(body_x);
  }
  return turn(body_z);
}

std::vector<Joint> standard_joints(std::uint32_t dis_class) {
  using namespace part_class;
  const Joint azimuth = Joint::standard(Metric::azimuth);
  const Joint elevation = Joint::standard(Metric::elevation);
  // Idle rates are slower than life, because true ones strobe at 60 frames a second.
  if (dis_class == main_rotor) return {spinning(Metric::azimuth, -20)};
  if (dis_class == tail_rotor) return {spinning(Metric::elevation, 35)};
  if (among(dis_class, propeller, 4)) return {spinning(Metric::rotation, 35)};
  if (among(dis_class, primary_radar, 10)) return {spinning(Metric::azimuth, 2.5F), elevation};
  if (dis_class == rudder) return {azimuth};
  if (among(dis_class, left_flap, 4)) return {elevation};
  if (among(dis_class, primary_turret, 10) || among(dis_class, secondary_turret, 10)) {
    return {azimuth};
  }
  if (among(dis_class, primary_gun, 20) || among(dis_class, secondary_gun, 20) ||
      among(dis_class, left_wheel, 20)) {
    return {azimuth, elevation};
  }
  return {azimuth, elevation, Joint::standard(Metric::rotation)};
}

void pose_parts(std::span<const Part> parts, std::span<const PartValue> values, double running_s,
                std::span<glm::mat4> transforms, std::span<const DrivenPart> driven) noexcept {
  pose_parts(parts, {.driven = driven, .values = values, .running_s = running_s}, transforms);
}

void pose_parts(std::span<const Part> parts, const PartInputs& inputs,
                std::span<glm::mat4> transforms) noexcept {
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    glm::mat4 pose = part.parent ? transforms[at(*part.parent)] : glm::mat4{1};
    pose = glm::translate(pose, part.pivot);
    const auto drive =
        std::ranges::find(inputs.driven, static_cast<PartIndex>(i), &DrivenPart::part);
    for (const Joint& joint : part.joints) {
      const bool is_driven = drive != inputs.driven.end() && &joint == &part.joints.front();
      const std::optional<float> given =
          is_driven ? drive->value : reported_value(part, joint, inputs.values);
      pose =
          moved(pose, joint, given ? *given : unreported_value(joint, inputs), inputs.animations);
    }
    transforms[i] = glm::translate(pose, -part.pivot);
  }
}

glm::vec2 uv_offset(const Part& part, double driven_m) noexcept {
  return glm::fract(glm::dvec2{part.scroll} * driven_m);
}

}  // namespace repnet
