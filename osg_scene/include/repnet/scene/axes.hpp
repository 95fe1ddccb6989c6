#pragma once

// Model axes have +Y up, +Z forward and +X to the left. OpenSceneGraph and OpenFlight have +Z up,
// +Y forward and +X to the right. Both are right-handed.

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <osg/Matrixd>
#include <osg/Vec3f>

namespace repnet::scene {

/// A point or a direction in model axes.
[[nodiscard]] inline osg::Vec3f to_osg(const glm::vec3& v) noexcept {
  return {-v.x, v.z, v.y};
}

/// A rigid motion in model axes, such as pose_parts() gives.
[[nodiscard]] inline osg::Matrixd to_osg(const glm::mat4& motion) noexcept {
  const osg::Vec3f x = -to_osg(glm::vec3{motion[0]});
  const osg::Vec3f y = to_osg(glm::vec3{motion[2]});
  const osg::Vec3f z = to_osg(glm::vec3{motion[1]});
  const osg::Vec3f origin = to_osg(glm::vec3{motion[3]});
  return {x[0], x[1], x[2], 0, y[0],      y[1],      y[2],      0,
          z[0], z[1], z[2], 0, origin[0], origin[1], origin[2], 1};
}

}  // namespace repnet::scene
