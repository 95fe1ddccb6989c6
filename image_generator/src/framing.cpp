#include "framing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "repnet/scene/axes.hpp"

namespace repnet::ig {
namespace {

constexpr double margin = 1.14;         ///< The picture's size over the vehicle's.
constexpr double range_in_radii = 4.5;  ///< Far enough that perspective flatters.
constexpr double min_radius_m = 0.01;

/// The points' extent on a screen one metre in front of the eye.
osg::BoundingBoxd outline(std::span<const osg::Vec3d> points, const osg::Matrixd& view) {
  osg::BoundingBoxd box;
  for (const osg::Vec3d& point : points) {
    const osg::Vec3d seen = point * view;
    box.expandBy(seen / -seen.z());
  }
  return box;
}

osg::BoundingSphered enclose(std::span<const osg::Vec3d> points, const osg::Vec3d& centre) {
  double radius = min_radius_m;
  for (const osg::Vec3d& point : points) radius = std::max(radius, (point - centre).length());
  return {centre, radius};
}

}  // namespace

void gather_points(const Mesh& mesh, std::span<const glm::mat4> pose,
                   std::vector<osg::Vec3d>& points) {
  for (const Primitive& primitive : mesh.primitives) {
    const glm::mat4 motion = primitive.part ? pose[at(*primitive.part)] : glm::mat4{1};
    for (const glm::vec3& position : primitive.positions) {
      points.emplace_back(scene::to_osg(glm::vec3{motion * glm::vec4{position, 1}}));
    }
  }
}

Result<Framing> frame_points(std::span<const osg::Vec3d> points, const PortraitOptions& options) {
  osg::BoundingBoxd box{osg::Vec3d{}, osg::Vec3d{}};
  if (!points.empty()) box.init();
  for (const osg::Vec3d& point : points) box.expandBy(point);
  const osg::BoundingSphered sphere = enclose(points, box.center());
  const double radius = sphere.radius();
  const double range = options.range_m.value_or(range_in_radii * radius);
  if (const double least = std::ceil(1.05 * radius); options.range_m && range < least) {
    return Error{.cause = fmt::format("at a range of {} m the camera is inside the vehicle", range),
                 .remedy = fmt::format("give a range of {} m or more", least)};
  }

  CameraPose shot{
      .eye = sphere.center() + direction_of(options.azimuth_deg, options.elevation_deg) * range,
      .target = sphere.center(),
      .up = direction_of(options.azimuth_deg, options.elevation_deg + 90),
      .aspect = static_cast<double>(options.width) / options.height,
      .near_m = 0.9 * (range - radius),
      .far_m = range + 2 * radius,
      .shadowed = sphere,
      .to_sun = direction_of(options.azimuth_deg + 55, 48),
      .band = options.band};

  // Perspective shifts the outline off the centre: aim at its middle, then zoom to fit.
  const auto view = [&] { return osg::Matrixd::lookAt(shot.eye, shot.target, shot.up); };
  double half_view = radius / range;
  if (!points.empty()) {
    shot.target = outline(points, view()).center() * range * osg::Matrixd::inverse(view());
    const osg::BoundingBoxd seen = outline(points, view());
    half_view = std::max({-seen.yMin(), seen.yMax(), -seen.xMin() / shot.aspect,
                          seen.xMax() / shot.aspect, min_radius_m / range});
  }
  shot.field_of_view_deg =
      options.field_of_view_deg.value_or(2 * osg::RadiansToDegrees(std::atan(margin * half_view)));
  return Framing{shot, {.height_m = box.zMin(), .visibility_m = 8 * range}};
}

}  // namespace repnet::ig
