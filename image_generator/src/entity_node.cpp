#include "entity_node.hpp"

#include "repnet/scene/axes.hpp"
#include "uniforms.hpp"

namespace repnet::ig {

EntityNode::EntityNode() {
  node_->getOrCreateStateSet()->addUniform(infrared_skin_);
  node_->getOrCreateStateSet()->addUniform(afloat_);
}

void EntityNode::choose_shape(const scene::Shape& body, bool is_infrared_skin) {
  body_ = body;
  infrared_skin_->set(is_infrared_skin);
  mark({});
}

void EntityNode::mark(const scene::Shape& decals) {
  node_->removeChildren(0, node_->getNumChildren());
  parts_.clear();
  add(body_);
  add(decals);
  node_->addChild(stores_);
}

void EntityNode::pose(std::span<const glm::mat4> transforms) {
  for (const auto& [part, transform] : parts_) {
    if (at(part) < transforms.size()) transform->setMatrix(scene::to_osg(transforms[at(part)]));
  }
}

void EntityNode::pose_bones(std::span<const glm::mat4> matrices) {
  if (matrices.empty()) return;
  const auto rows = static_cast<unsigned>(3 * matrices.size());
  if (!bone_rows_ || bone_rows_->getNumElements() != rows) {
    bone_rows_ = new osg::Uniform{osg::Uniform::FLOAT_VEC4, "bone_rows", static_cast<int>(rows)};
    node_->getOrCreateStateSet()->addUniform(bone_rows_);
  }
  for (unsigned next = 0; const glm::mat4& matrix : matrices) {
    const osg::Matrixf motion{scene::to_osg(matrix)};
    for (int i = 0; i < 3; ++i)
      bone_rows_->setElement(next++,
                             osg::Vec4f{motion(0, i), motion(1, i), motion(2, i), motion(3, i)});
  }
}

void EntityNode::scroll(std::span<const Part> parts, double driven_m) {
  for (const auto& [part, transform] : parts_) {
    if (at(part) >= parts.size() || parts[at(part)].scroll == glm::vec2{0}) continue;
    const glm::vec2 offset = uv_offset(parts[at(part)], driven_m);
    set_uniform(*transform->getOrCreateStateSet(), "uv_offset", osg::Vec2f{offset.x, -offset.y});
  }
}

void EntityNode::add(const scene::Shape& shape) {
  for (const auto& [part, geode] : shape) {
    if (!part) {
      node_->addChild(geode);
      continue;
    }
    osg::ref_ptr<osg::MatrixTransform>& transform = parts_[*part];
    if (!transform) {
      transform = new osg::MatrixTransform;
      node_->addChild(transform);
    }
    transform->addChild(geode);
  }
}

}  // namespace repnet::ig
