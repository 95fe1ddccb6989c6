#include "repnet/dis/motion.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

namespace repnet::dis {
namespace {

using enum DeadReckoning;

/// How far a body moves in its own starting axes while it turns steadily at `omega`, with
/// velocity and acceleration that turn with it: the standard's R1 V + R2 A.
glm::dvec3 body_displacement(const glm::dvec3& omega, const glm::dvec3& velocity,
                             const glm::dvec3& acceleration, double t) {
  const double rate = glm::length(omega);
  const double angle = rate * t;
  // Below this the closed forms lose more digits than ignoring the turn does.
  constexpr double least_angle = 1e-5;
  if (std::abs(angle) < least_angle) return velocity * t + acceleration * (t * t / 2);

  const glm::dvec3 axis = omega / rate;
  const double sin = std::sin(angle);
  const double cos = std::cos(angle);
  const auto integral = [&](const glm::dvec3& v, double along, double across, double sideways) {
    const glm::dvec3 parallel = axis * glm::dot(axis, v);
    return parallel * along + (v - parallel) * across + glm::cross(axis, v) * sideways;
  };
  const double rate2 = rate * rate;
  return integral(velocity, t, sin / rate, (1 - cos) / rate) +
         integral(acceleration, t * t / 2, (cos + angle * sin - 1) / rate2,
                  (sin - angle * cos) / rate2);
}

glm::dvec3 displacement(const Motion& motion, double t) {
  const glm::dvec3 velocity{motion.velocity};
  const glm::dvec3 acceleration{motion.acceleration};
  const auto in_body_axes = [&](const glm::dvec3& body_acceleration) {
    return body_to_world(motion.pose.orientation) *
           body_displacement(motion.angular_velocity, velocity, body_acceleration, t);
  };
  switch (motion.algorithm) {
    case fpw:
    case rpw:
      return velocity * t;
    case fvw:
    case rvw:
      return velocity * t + acceleration * (t * t / 2);
    case fpb:
    case rpb:
      return in_body_axes(glm::dvec3{0});
    case fvb:
    case rvb:
      return in_body_axes(acceleration);
    default:
      return glm::dvec3{0};
  }
}

bool rotates(DeadReckoning algorithm) {
  return algorithm == rpw || algorithm == rvw || algorithm == rpb || algorithm == rvb;
}

glm::dquat to_quaternion(const glm::dvec3& orientation) {
  return glm::dquat{glm::dvec3{orientation.z, orientation.y, orientation.x}};
}

}  // namespace

Pose extrapolate(const Motion& motion, double seconds) noexcept {
  Pose pose = motion.pose;
  pose.position += displacement(motion, seconds);
  const glm::dvec3 omega{motion.angular_velocity};
  if (const double rate = glm::length(omega); rate > 0 && rotates(motion.algorithm)) {
    const glm::dquat turn = glm::angleAxis(rate * seconds, omega / rate);
    pose.orientation = orientation_of(glm::mat3_cast(to_quaternion(pose.orientation) * turn));
  }
  return pose;
}

glm::dmat3 body_to_world(const glm::dvec3& orientation) noexcept {
  return glm::mat3_cast(to_quaternion(orientation));
}

glm::dvec3 orientation_of(const glm::dmat3& axes) noexcept {
  const glm::dvec3& forward = axes[0];
  const double level = std::hypot(forward.x, forward.y);
  const double theta = std::atan2(-forward.z, level);
  // Pointing along the earth's axis, as when heading north on the equator, psi and phi turn about
  // the same line. Psi then takes the whole turn.
  if (level < 1e-9) return {std::atan2(-axes[1].x, axes[1].y), theta, 0};
  return {std::atan2(forward.y, forward.x), theta, std::atan2(axes[1].z, axes[2].z)};
}

double angle_between(const glm::dvec3& from, const glm::dvec3& to) noexcept {
  const glm::dquat turn = glm::conjugate(to_quaternion(from)) * to_quaternion(to);
  return 2 * std::atan2(glm::length(glm::dvec3{turn.x, turn.y, turn.z}), std::abs(turn.w));
}

glm::dmat4 model_to_world(const Pose& pose) noexcept {
  const glm::dmat3 body = body_to_world(pose.orientation);
  return {glm::dvec4{-body[1], 0}, glm::dvec4{-body[2], 0}, glm::dvec4{body[0], 0},
          glm::dvec4{pose.position, 1}};
}

}  // namespace repnet::dis
