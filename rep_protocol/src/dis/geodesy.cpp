#include "repnet/dis/geodesy.hpp"

#include <GeographicLib/Geocentric.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace repnet::dis {

glm::dvec3 to_world(const Geodetic& place) {
  glm::dvec3 position;
  GeographicLib::Geocentric::WGS84().Forward(place.latitude_deg, place.longitude_deg,
                                             place.height_m, position.x, position.y, position.z);
  return position;
}

Geodetic to_geodetic(const glm::dvec3& position) {
  Geodetic place;
  GeographicLib::Geocentric::WGS84().Reverse(position.x, position.y, position.z, place.latitude_deg,
                                             place.longitude_deg, place.height_m);
  return place;
}

glm::dmat3 north_east_down(const Geodetic& place) noexcept {
  const double latitude = glm::radians(place.latitude_deg);
  const double longitude = glm::radians(place.longitude_deg);
  const glm::dvec3 east{-std::sin(longitude), std::cos(longitude), 0};
  const glm::dvec3 down = -glm::dvec3{std::cos(latitude) * std::cos(longitude),
                                      std::cos(latitude) * std::sin(longitude), std::sin(latitude)};
  return {glm::cross(east, down), east, down};
}

Pose to_pose(const Geodetic& place, const Attitude& attitude) {
  const glm::dvec3 angles{attitude.heading_deg, attitude.pitch_deg, attitude.roll_deg};
  return {to_world(place),
          orientation_of(north_east_down(place) * body_to_world(glm::radians(angles)))};
}

Attitude to_attitude(const Pose& pose) {
  const glm::dmat3 world_to_local = glm::transpose(north_east_down(to_geodetic(pose.position)));
  const glm::dvec3 angles =
      glm::degrees(orientation_of(world_to_local * body_to_world(pose.orientation)));
  return {angles.x, angles.y, angles.z};
}

}  // namespace repnet::dis
