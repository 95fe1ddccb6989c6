#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <osg/Matrixd>

namespace repnet::ig {

/// The stage's axes on the earth: east, north and up, from a point on the WGS 84 ellipsoid.
class LocalFrame {
 public:
  /// Moves to beneath `position`, if that is so far off that up has tilted. Returns whether it did.
  bool keep_near(const glm::dvec3& position);

  [[nodiscard]] osg::Vec3d to_local(const glm::dvec3& position) const;
  [[nodiscard]] glm::dvec3 to_world(const osg::Vec3d& point) const;

  /// What takes a vehicle's OSG axes to the scene's.
  [[nodiscard]] osg::Matrixd place(const glm::dmat4& model_to_world) const;

 private:
  [[nodiscard]] osg::Vec3d turn(const glm::dvec3& direction) const;

  glm::dvec3 origin_{0};
  glm::dmat3 axes_{1};  ///< East, north and up, in world axes.
};

}  // namespace repnet::ig
