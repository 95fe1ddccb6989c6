#include "dof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "repnet/scene/axes.hpp"

namespace repnet::scene {
namespace {

/// A DOF's travel along, or about, its own x, y and z. It is locked wherever no joint frees it.
struct Travel {
  osg::Vec3f min;
  osg::Vec3f max;
  std::array<bool, 3> limited{true, true, true};
};

osg::Vec3f usual_axis(const Joint& joint) {
  return to_osg(Joint::standard(joint.metric).axis);
}

/// The rotation that takes the first two joints' usual axes to their real ones.
osg::Quat mounting(std::span<const Joint> joints) {
  osg::Quat turn;
  if (joints.empty()) return turn;
  const osg::Vec3f first = to_osg(joints[0].axis);
  turn.makeRotate(usual_axis(joints[0]), first);
  if (joints.size() == 1) return turn;

  const osg::Vec3f from = turn * usual_axis(joints[1]);
  const osg::Vec3f to = to_osg(joints[1].axis);
  const float sine = (from ^ to) * first;
  const float cosine = from * to - (from * first) * (to * first);
  if (std::hypot(sine, cosine) < 1e-3F) return turn;  // The two share an axis.
  return turn * osg::Quat{std::atan2(sine, cosine), first};
}

void allow(Travel& travel, const Joint& joint, const osg::Vec3f& own_axis) {
  const auto magnitude = [&](int i) { return std::abs(own_axis[i]); };
  const int axis = std::ranges::max({0, 1, 2}, {}, magnitude);
  if (!joint.limits) {
    const float reach = joint.kind == Joint::Kind::turn ? std::numbers::pi_v<float> : 1;
    travel.min[axis] = -reach;
    travel.max[axis] = reach;
    travel.limited[axis] = false;
    return;
  }
  const float scale = std::copysign(1.0F, own_axis[axis]) * joint.scale;
  const float from = (joint.limits->min - joint.rest) * scale;
  const float to = (joint.limits->max - joint.rest) * scale;
  travel.min[axis] = std::min(from, to);
  travel.max[axis] = std::max(from, to);
}

/// OpenFlight's flags run down from the top bit: slides in x, y and z, then turns, then scales.
unsigned long limit_flags(const Travel& slides, const Travel& turns) {
  constexpr unsigned long top_bit = 0x80000000;
  unsigned long flags = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (slides.limited[axis]) flags |= top_bit >> axis;
    if (turns.limited[axis]) flags |= top_bit >> (3 + axis);
  }
  return flags;
}

osg::Vec3f heading_pitch_roll(const osg::Vec3f& about) {
  return {about.z(), about.x(), about.y()};
}

}  // namespace

osg::ref_ptr<osgSim::DOFTransform> make_dof(const Part& part) {
  const osg::Quat turn = mounting(part.joints);
  Travel slides;
  Travel turns;
  for (const Joint& joint : part.joints) {
    allow(joint.kind == Joint::Kind::turn ? turns : slides, joint,
          turn.inverse() * to_osg(joint.axis));
  }

  osg::ref_ptr<osgSim::DOFTransform> dof = new osgSim::DOFTransform;
  dof->setName(part.name);
  if (part.dis_class != part_class::none) {
    dof->addDescription(fmt::format("@dis articulated_part {}", part.dis_class));
  }
  const osg::Matrix frame = osg::Matrix::rotate(turn) * osg::Matrix::translate(to_osg(part.pivot));
  dof->setInversePutMatrix(frame);
  dof->setPutMatrix(osg::Matrix::inverse(frame));
  dof->setHPRMultOrder(osgSim::DOFTransform::HPR);
  dof->setMinTranslate(slides.min);
  dof->setMaxTranslate(slides.max);
  dof->setMinHPR(heading_pitch_roll(turns.min));
  dof->setMaxHPR(heading_pitch_roll(turns.max));
  dof->setMinScale({1, 1, 1});
  dof->setMaxScale({1, 1, 1});
  dof->setCurrentScale({1, 1, 1});
  dof->setLimitationFlags(limit_flags(slides, turns));
  return dof;
}

}  // namespace repnet::scene
