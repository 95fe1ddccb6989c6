#pragma once

#include <glm/mat4x4.hpp>
#include <osg/MatrixTransform>
#include <span>

#include "repnet/scene/shape.hpp"

namespace repnet::ig {

/// One vehicle on the stage: shared shapes, in a place and a pose of its own.
class Figure {
 public:
  /// Its matrix takes the vehicle's OSG axes to the stage's.
  [[nodiscard]] osg::MatrixTransform& node() const { return *node_; }

  /// Replaces what is drawn, and leaves the parts at rest.
  void dress(const scene::Shape& body, const scene::Shape& markings, bool is_infrared_skin);

  /// `transforms` is what pose_parts() gives. Parts beyond its end stay as they are.
  void pose(std::span<const glm::mat4> transforms);

 private:
  void add(const scene::Shape& shape);

  osg::ref_ptr<osg::MatrixTransform> node_ = new osg::MatrixTransform;
  std::map<PartIndex, osg::ref_ptr<osg::MatrixTransform>> parts_;
};

}  // namespace repnet::ig
