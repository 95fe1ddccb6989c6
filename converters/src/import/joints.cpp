#include "import/joints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "source/names.hpp"

namespace repnet::convert {
namespace {

void reverse(Joint& joint) {
  joint.axis = glm::vec3{0} - joint.axis;
  joint.rest = 0 - joint.rest;
  joint.idle_rate = 0 - joint.idle_rate;
  if (joint.limits) joint.limits = Range{0 - joint.limits->max, 0 - joint.limits->min};
}

void adopt(Joint& joint, Metric metric) {
  joint.metric = metric;
  if (glm::dot(joint.axis, Joint::standard(metric).axis) < 0) reverse(joint);
}

Metric nearest_metric(const Joint& joint) {
  constexpr std::array turns{Metric::azimuth, Metric::elevation, Metric::rotation};
  constexpr std::array slides{Metric::x, Metric::y, Metric::z};
  return std::ranges::max(joint.kind == Joint::Kind::turn ? turns : slides, {}, [&](Metric metric) {
    return std::abs(glm::dot(joint.axis, Joint::standard(metric).axis));
  });
}

bool is_angle(const Joint& joint) {
  return joint.kind == Joint::Kind::turn && joint.metric != Metric::position;
}

/// Elevation raises the muzzle, whichever way the gun is stowed.
void aim(std::vector<Joint>& joints, const glm::vec3& barrel, bool axes_are_given) {
  auto pitch = std::ranges::find(joints, Metric::elevation, &Joint::metric);
  if (pitch == joints.end()) pitch = std::ranges::find(joints, Metric::rotation, &Joint::metric);
  if (pitch == joints.end()) return;
  if (!axes_are_given && std::abs(barrel.x) > std::abs(barrel.z)) pitch->axis = {0, 0, 1};
  const float rise = glm::cross(pitch->axis, glm::normalize(barrel)).y;
  if (std::abs(rise) < 0.5F) return;
  pitch->metric = Metric::elevation;
  if (rise < 0) reverse(*pitch);
}

bool is_turret(const PartKind& kind) {
  return kind.name.ends_with("turret");
}

std::string_view axis_in_words(const Joint& joint) {
  const Metric metric = nearest_metric(joint);
  if (metric == Metric::azimuth) return "the vertical";
  return metric == Metric::elevation ? "an axis across the vehicle" : "an axis along the vehicle";
}

/// The file's joints with metrics, and those of the class where the file gives no turn.
std::vector<Joint> assign_metrics(const Part& part, const PartKind* kind, bool rates_are_stated) {
  const std::vector<Joint> usual = standard_joints(part.dis_class);
  const auto angles = std::ranges::count_if(part.joints, is_angle);
  std::vector<Joint> joints;
  for (Joint joint : part.joints) {
    if (joint.metric != Metric::position) {
      const bool is_the_one = is_angle(joint) && angles == 1 && usual.size() == 1;
      adopt(joint, is_the_one ? usual.front().metric : nearest_metric(joint));
      if (std::ranges::count(joints, joint.metric, &Joint::metric) > 0) continue;
    }
    const auto like = std::ranges::find(usual, joint.metric, &Joint::metric);
    if (like != usual.end() && !joint.limits && joint.idle_rate == 0 && !rates_are_stated) {
      joint.idle_rate = like->idle_rate;
    }
    joints.push_back(joint);
  }
  const bool must_turn = kind != nullptr && kind->pivot != PartKind::Pivot::unknown;
  if (joints.empty() || (angles == 0 && must_turn)) {
    joints.insert(joints.begin(), usual.begin(), usual.end());
    for (Joint& joint : std::span{joints}.first(rates_are_stated ? usual.size() : 0)) {
      joint.idle_rate = 0;
    }
  } else if (kind != nullptr && is_turret(*kind) &&
             std::ranges::count(joints, Metric::azimuth, &Joint::metric) == 0) {
    joints.insert(joints.begin(), usual.front());
  }
  return joints;
}

/// DIS gives landing gear a position, from 0 for up to 1 for down. Down is the end of the travel
/// where the gear hangs lower or, if it hangs alike at both, the end that is nearer its pose.
Joint by_position(const Joint& joint, const glm::vec3& arm) {
  const Range travel = joint.limits.value_or(Range{});
  const auto height_at = [&](float value) {
    const float amount = (value - joint.rest) * joint.scale;
    if (joint.kind == Joint::Kind::slide) return arm.y + amount * joint.axis.y;
    return (glm::rotate(glm::mat4{1}, amount, joint.axis) * glm::vec4{arm, 0}).y;
  };
  const float rise = height_at(travel.max) - height_at(travel.min);
  const bool min_is_down = std::abs(rise) > 0.1F * glm::length(arm)
                               ? rise > 0
                               : joint.rest - travel.min <= travel.max - joint.rest;
  const float up = min_is_down ? travel.max : travel.min;
  const float span = (min_is_down ? travel.min : travel.max) - up;
  return {.metric = Metric::position,
          .kind = joint.kind,
          .axis = joint.axis,
          .scale = span * joint.scale,
          .rest = (joint.rest - up) / span + 0.0F,
          .limits = Range{0, 1}};
}

/// They go last, because a channel drives a part's first joint.
void add_position_joints(std::vector<Joint>& joints, const glm::vec3& arm) {
  if (std::ranges::count(joints, Metric::position, &Joint::metric) > 0) return;
  // Steering and springs have ranges too, but the one that stows the gear lifts it most.
  std::optional<Joint> best;
  float most = -1;
  for (const Joint& joint : joints) {
    if (!joint.limits || !(joint.limits->min < joint.limits->max)) continue;
    const float reach = joint.kind == Joint::Kind::turn
                            ? glm::length(arm) * (1.01F - std::abs(joint.axis.y))
                            : std::abs(joint.axis.y);
    const float lift = reach * (joint.limits->max - joint.limits->min);
    if (lift <= most) continue;
    most = lift;
    best = by_position(joint, arm);
  }
  if (best) joints.push_back(*best);
}

}  // namespace

bool contradicts_kind(std::span<const Joint> joints, const PartKind& kind) {
  if (kind.pivot == PartKind::Pivot::unknown && !among(kind.name, "rudder flap aileron"))
    return false;
  // Hinges are swept, and rotors canted, by far more than a turret's ring is.
  const float least_cosine = is_turret(kind) ? 0.7F : 0.45F;
  const std::vector<Joint> usual = standard_joints(kind.first_class);
  const auto suits = [&](const Joint& joint) {
    // A gun or a launcher may be stowed pointing any way, so either level axis can raise it.
    if (usual.size() > 1 && !kind.sided) return is_angle(joint);
    return is_angle(joint) && std::ranges::any_of(usual, [&](const Joint& wanted) {
             return std::abs(glm::dot(joint.axis, wanted.axis)) >= least_cosine;
           });
  };
  return std::ranges::any_of(joints, is_angle) && std::ranges::none_of(joints, suits);
}

SettledJoints settle_joints(const Part& part, const JointEvidence& evidence) {
  const PartKind* const kind = kind_of_class(part.dis_class);
  Part trusted = part;
  SettledJoints settled;
  if (kind != nullptr && contradicts_kind(part.joints, *kind)) {
    if (evidence.turns_are_stated) {
      settled.doubt = fmt::format("has the class {}, but the file turns it about {}", kind->name,
                                  axis_in_words(*std::ranges::find_if(part.joints, is_angle)));
    } else {
      std::erase_if(trusted.joints, is_angle);
      settled.ignored_a_range = true;
    }
  }
  settled.joints = assign_metrics(trusted, kind, evidence.rates_are_stated);
  const Bounds& bounds = evidence.bounds;
  const glm::vec3 arm = bounds.empty() ? glm::vec3{0} : bounds.centre() - part.pivot;
  if (part.dis_class == part_class::landing_gear) add_position_joints(settled.joints, arm);
  const glm::vec3 barrel = arm * glm::vec3{1, 0, 1};
  if (kind == nullptr || kind->pivot != PartKind::Pivot::breech || bounds.empty() ||
      glm::length(barrel) <= 0.25F * glm::length(bounds.size())) {
    return settled;
  }
  aim(settled.joints, barrel, std::ranges::any_of(trusted.joints, is_angle));
  const auto aims = [](const Joint& joint) {
    return joint.metric == Metric::azimuth || joint.metric == Metric::elevation;
  };
  if (std::ranges::any_of(settled.joints, aims)) return settled;
  if (evidence.turns_are_stated) {
    settled.doubt = "has the class gun, but the file only rolls it about its barrel";
    return settled;
  }
  std::erase_if(trusted.joints, is_angle);
  settled.joints = assign_metrics(trusted, kind, evidence.rates_are_stated);
  aim(settled.joints, barrel, false);
  settled.ignored_a_range = true;
  return settled;
}

std::vector<Joint> with_turn_rates(const Motion& motion, const glm::dvec3& rates_deg) {
  std::vector<Joint> joints = motion.joints;
  for (int i = 0; i < 3; ++i) {
    const glm::vec3 axis = motion.axes[i];
    if (rates_deg[i] == 0 || !(glm::length(axis) > 0.5F)) continue;
    auto joint = std::ranges::find_if(joints, [&](const Joint& one) {
      return is_angle(one) && glm::dot(one.axis, axis) > 0.99F;
    });
    if (joint == joints.end()) joint = joints.insert(joint, Joint{.axis = axis});
    if (!joint->limits) joint->idle_rate = static_cast<float>(glm::radians(rates_deg[i]));
  }
  return joints;
}

}  // namespace repnet::convert
