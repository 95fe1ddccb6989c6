#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace repnet::dis {

/// Where a body is. World axes are WGS 84 earth-centred; body axes are x forward, y right, z down.
struct Pose {
  glm::dvec3 position{0};  ///< Metres.
  /// Psi, theta and phi in radians, which turn the world axes into the body axes about z, then y,
  /// then x. They are not heading, pitch and roll.
  glm::dvec3 orientation{0};
  bool operator==(const Pose&) const = default;
};

/// How receivers extrapolate (IEEE 1278.1, annex E). F or R: fixed or rotating. P or V: constant
/// rate of position or of velocity. W or B: velocity and acceleration in world or in body axes.
enum class DeadReckoning : std::uint8_t { other, fixed, fpw, rpw, rvw, fvw, fpb, rpb, rvb, fvb };

struct Motion {
  Pose pose;
  DeadReckoning algorithm = DeadReckoning::rvw;
  glm::vec3 velocity{0};          ///< m/s
  glm::vec3 acceleration{0};      ///< m/s²
  glm::vec3 angular_velocity{0};  ///< rad/s about the body axes.
  bool operator==(const Motion&) const = default;
};

/// The pose `seconds` after the update. An unknown algorithm stands still.
[[nodiscard]] Pose extrapolate(const Motion& motion, double seconds) noexcept;

/// The rotation whose columns are the body axes, in world axes.
[[nodiscard]] glm::dmat3 body_to_world(const glm::dvec3& orientation) noexcept;

/// The inverse of body_to_world().
[[nodiscard]] glm::dvec3 orientation_of(const glm::dmat3& body_to_world) noexcept;

/// The angle, in radians, of the turn that takes one orientation to the other.
[[nodiscard]] double angle_between(const glm::dvec3& from, const glm::dvec3& to) noexcept;

/// Takes a representation's model axes (+Y up, +Z forward) to world axes.
[[nodiscard]] glm::dmat4 model_to_world(const Pose& pose) noexcept;

/// Zeroes an acceleration or an angular velocity that is not finite, since senders leave rubbish in
/// the fields that their algorithm does not use. False if any of the rest is not finite.
[[nodiscard]] bool make_usable(Motion& motion) noexcept;

}  // namespace repnet::dis
