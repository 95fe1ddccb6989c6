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
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    glm::mat4 pose = part.parent ? transforms[at(*part.parent)] : glm::mat4{1};
    pose = glm::translate(pose, part.pivot);
    const auto drive = std::ranges::find(driven, static_cast<PartIndex>(i), &DrivenPart::part);
    for (const Joint& joint : part.joints) {
      const bool is_driven = drive != driven.end() && &joint == &part.joints.front();
      const std::optional<float> given =
          is_driven ? drive->value : reported_value(part, joint, values);
      const double value = given ? *given : joint.rest + joint.idle_rate * running_s;
      const double amount = (within_limits(joint, value) - joint.rest) * joint.scale;
      pose =
          joint.kind == Joint::Kind::turn
              ? glm::rotate(pose, static_cast<float>(std::remainder(amount, full_turn)), joint.axis)
              : glm::translate(pose, joint.axis * static_cast<float>(amount));
    }
    transforms[i] = glm::translate(pose, -part.pivot);
  }
}

}  // namespace repnet
