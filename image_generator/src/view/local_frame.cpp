#include "view/local_frame.hpp"

#include <glm/geometric.hpp>

#include "repnet/dis/geodesy.hpp"

namespace repnet::ig {

bool LocalFrame::keep_near(const glm::dvec3& position) {
  constexpr double reach_m = 5000;  // Up tilts by 0.045 degrees.
  dis::Geodetic place = dis::to_geodetic(position);
  place.height_m = 0;
  const glm::dvec3 beneath = dis::to_world(place);
  if (glm::distance(beneath, origin_) < reach_m) return false;
  const glm::dmat3 north_east_down = dis::north_east_down(place);
  origin_ = beneath;
  axes_ = {north_east_down[1], north_east_down[0], -north_east_down[2]};
  return true;
}

osg::Vec3d LocalFrame::to_local(const glm::dvec3& position) const {
  return turn(position - origin_);
}

glm::dvec3 LocalFrame::to_world(const osg::Vec3d& point) const {
  return origin_ + axes_ * glm::dvec3{point.x(), point.y(), point.z()};
}

osg::Matrixd LocalFrame::place(const glm::dmat4& model_to_world) const {
  const osg::Vec3d right = -turn(model_to_world[0]);
  const osg::Vec3d ahead = turn(model_to_world[2]);
  const osg::Vec3d up = turn(model_to_world[1]);
  const osg::Vec3d at = to_local(model_to_world[3]);
  return {right[0], right[1], right[2], 0, ahead[0], ahead[1], ahead[2], 0,
          up[0],    up[1],    up[2],    0, at[0],    at[1],    at[2],    1};
}

osg::Vec3d LocalFrame::turn(const glm::dvec3& direction) const {
  const glm::dvec3 local = direction * axes_;
  return {local.x, local.y, local.z};
}

}  // namespace repnet::ig
