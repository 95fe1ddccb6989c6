#pragma once

#include "repnet/dis/motion.hpp"

namespace repnet::dis {

/// A place by the WGS 84 ellipsoid.
struct Geodetic {
  double latitude_deg = 0;
  double longitude_deg = 0;
  double height_m = 0;
};

/// Relative to the local horizon.
struct Attitude {
  double heading_deg = 0;  ///< Clockwise from north.
  double pitch_deg = 0;    ///< Positive is nose up.
  double roll_deg = 0;     ///< Positive is right side down.
};

[[nodiscard]] glm::dvec3 to_world(const Geodetic& place);
[[nodiscard]] Geodetic to_geodetic(const glm::dvec3& position);

/// The rotation whose columns are north, east and down at `place`, in world axes.
[[nodiscard]] glm::dmat3 north_east_down(const Geodetic& place) noexcept;

[[nodiscard]] Pose to_pose(const Geodetic& place, const Attitude& attitude);
[[nodiscard]] Attitude to_attitude(const Pose& pose);

}  // namespace repnet::dis
