#pragma once

#include "import/part_kinds.hpp"
#include "scene/scene.hpp"

namespace repnet::convert {

/// What a file says about how one part moves, besides its joints.
struct JointEvidence {
  Bounds bounds;                  ///< Of the part's geometry.
  bool turns_are_stated = true;   ///< As in Motion.
  bool rates_are_stated = false;  ///< So the part takes none from its class.
};

struct SettledJoints {
  std::vector<Joint> joints;
  /// How they contradict the part's class, to follow its name. Empty if they do not.
  std::string doubt;
  bool ignored_a_range = false;  ///< One that contradicted the class, and was not switched on.
};

/// Whether there are turns, and none is about an axis that a part of this kind turns about.
[[nodiscard]] bool contradicts_kind(std::span<const Joint> joints, const PartKind& kind);

/// Gives each of a file's joints the DIS metric and sense that its axis suggests. A part for which
/// the file gives no turn gets those of its class. Landing gear also gets joints that take it
/// through its whole travel as its position goes from 0 to 1.
[[nodiscard]] SettledJoints settle_joints(const Part& part, const JointEvidence& evidence);

/// The joints of a DOF that turns by itself, in degrees a second about each of its own axes. A turn
/// that has limits cannot go round, and is left as it is.
[[nodiscard]] std::vector<Joint> with_turn_rates(const Motion& motion, const glm::dvec3& rates_deg);

}  // namespace repnet::convert
