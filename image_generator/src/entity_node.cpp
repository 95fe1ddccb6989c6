#include "entity_node.hpp"

#include "repnet/scene/axes.hpp"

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
}

void EntityNode::pose(std::span<const glm::mat4> transforms) {
  for (const auto& [part, transform] : parts_) {
    if (at(part) < transforms.size()) transform->setMatrix(scene::to_osg(transforms[at(part)]));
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
