#pragma once

#include <glm/mat4x4.hpp>
#include <osg/MatrixTransform>
#include <span>

#include "repnet/part.hpp"
#include "repnet/scene/shape.hpp"

namespace repnet::ig {

/// One vehicle in the scene: shared shapes, in a place and a pose of its own.
class EntityNode {
 public:
  EntityNode();

  /// Its matrix takes the vehicle's OSG axes to the scene's.
  [[nodiscard]] osg::MatrixTransform& node() const { return *node_; }

  /// Replaces all that is drawn. Like mark(), it leaves the parts at rest.
  void choose_shape(const scene::Shape& body, bool is_infrared_skin);

  /// Replaces the decals on the body.
  void mark(const scene::Shape& decals);

  /// Hides what is below the vehicle's origin, which for a ship is on the waterline.
  void set_afloat(bool afloat) { afloat_->set(afloat); }

  /// `transforms` is what pose_parts() gives. Parts beyond its end stay as they are.
  void pose(std::span<const glm::mat4> transforms);

  /// Gives a skin its joint matrices.
  void pose_bones(std::span<const glm::mat4> matrices);

  /// Runs the textures of tracks. `parts` are those of the shape.
  void scroll(std::span<const Part> parts, double driven_m);

  /// What it carries, in its own OSG axes. A new shape leaves this as it is.
  [[nodiscard]] osg::Group& stores() const { return *stores_; }

 private:
  void add(const scene::Shape& shape);

  osg::ref_ptr<osg::MatrixTransform> node_ = new osg::MatrixTransform;
  osg::ref_ptr<osg::Uniform> infrared_skin_ = new osg::Uniform{"infrared_skin", false};
  osg::ref_ptr<osg::Uniform> afloat_ = new osg::Uniform{"afloat", false};
  osg::ref_ptr<osg::Group> stores_ = new osg::Group;
  osg::ref_ptr<osg::Uniform> bone_rows_;  ///< Null until it has a skin.
  scene::Shape body_;
  std::map<PartIndex, osg::ref_ptr<osg::MatrixTransform>> parts_;
};

}  // namespace repnet::ig
