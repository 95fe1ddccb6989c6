#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include "repnet/animation.hpp"
#include "repnet/appearance.hpp"
#include "repnet/index.hpp"

namespace repnet {

/// DIS articulated-part classes (SISO-REF-010). The next of a kind is 32 higher; wheels, 64.
namespace part_class {
inline constexpr std::uint32_t none = 0;
inline constexpr std::uint32_t rudder = 1024;
inline constexpr std::uint32_t left_flap = 1056;
inline constexpr std::uint32_t right_flap = 1088;
inline constexpr std::uint32_t left_aileron = 1120;
inline constexpr std::uint32_t right_aileron = 1152;
inline constexpr std::uint32_t main_rotor = 1184;
inline constexpr std::uint32_t tail_rotor = 1216;
inline constexpr std::uint32_t propeller = 1280;
inline constexpr std::uint32_t landing_gear = 3072;
inline constexpr std::uint32_t hatch = 3232;
inline constexpr std::uint32_t primary_turret = 4096;
inline constexpr std::uint32_t primary_gun = 4416;
inline constexpr std::uint32_t primary_launcher = 4736;
inline constexpr std::uint32_t primary_radar = 5376;
inline constexpr std::uint32_t secondary_turret = 5696;
inline constexpr std::uint32_t secondary_gun = 6016;
inline constexpr std::uint32_t left_wheel = 9120;
inline constexpr std::uint32_t right_wheel = 9152;
inline constexpr std::uint32_t steering_wheel = 9792;
}  // namespace part_class

/// What a DIS articulated-part record measures. The metric one higher is its rate a second.
enum class Metric : std::uint8_t {
  position = 1,   ///< 0 retracted to 1 extended.
  extension = 3,  ///< Metres, as are x, y and z.
  x = 5,
  y = 7,
  z = 9,
  azimuth = 11,    ///< Radians; positive turns right.
  elevation = 13,  ///< Radians; positive raises the front.
  rotation = 15,   ///< Radians; positive lowers the right side.
};

struct Range {
  float min = 0;
  float max = 0;
  bool operator==(const Range&) const = default;
};

/// One way in which a part moves.
struct Joint {
  enum class Kind : std::uint8_t { turn, slide };

  /// A value that the joint goes to while any of the conditions holds.
  struct Goal {
    std::vector<Condition> when;
    float value = 0;

    bool operator==(const Goal&) const = default;
  };

  Metric metric = Metric::azimuth;
  Kind kind = Kind::turn;
  glm::vec3 axis{0, -1, 0};     ///< A unit vector in model axes, at rest. Turns are right-handed.
  float scale = 1;              ///< Radians or metres for each unit of the metric.
  float rest = 0;               ///< The metric's value in the pose that the mesh is modelled in.
  std::optional<Range> limits;  ///< On the metric's value.
  float idle_rate = 0;  ///< Units a second while the vehicle runs and reports no value: rotors.

  /// While no value is reported it goes to the first of these that holds, or else to `rest`.
  std::vector<Goal> goals;
  float travel_s = 3;   ///< From the lowest of those values to the highest.
  float per_metre = 0;  ///< Units for each metre driven, while no value is reported: wheels.
  /// In place of `scale`: points of value and of radians or metres from rest, by rising value.
  std::vector<glm::vec2> curve;
  /// In place of the axis: the value is the phase of this animation blob, and `track` of it moves
  /// the part. With no limits the phase wraps round.
  std::optional<BlobIndex> clip;
  std::uint32_t track = 0;

  /// The joint that DIS means by `metric`, for a part aligned with the hull.
  [[nodiscard]] static Joint standard(Metric metric) noexcept;
  bool operator==(const Joint&) const = default;
};

/// A rigid piece that moves on the hull or on another part.
struct Part {
  std::string name;
  std::optional<PartIndex> parent;  ///< An earlier part; the hull if absent.
  std::uint32_t dis_class = part_class::none;
  glm::vec3 pivot{0};         ///< Metres, in model axes, at rest.
  std::vector<Joint> joints;  ///< Outermost first: azimuth carries elevation.
  glm::vec2 scroll{0};        ///< Added to its UVs for each metre driven: tracks.
  bool operator==(const Part&) const = default;
};

/// The joints that a part of this class usually has; all three turns for an unknown class.
[[nodiscard]] std::vector<Joint> standard_joints(std::uint32_t dis_class);

/// One articulated-part record's meaning.
struct PartValue {
  std::uint32_t dis_class = part_class::none;
  Metric metric = Metric::azimuth;
  float value = 0;
  float rate = 0;  ///< Units a second.
  bool operator==(const PartValue&) const = default;
};

/// The value of a part's first joint, set by a channel and not by a DIS class.
struct DrivenPart {
  PartIndex part{};
  float value = 0;
};

/// Where each part is: `transforms[i]` takes part i's vertices from rest to their place in model
/// axes. A joint with no value stays at rest, or has moved at its idle rate for `running_s`.
/// @pre `transforms` is as long as `parts`.
void pose_parts(std::span<const Part> parts, std::span<const PartValue> values, double running_s,
                std::span<glm::mat4> transforms, std::span<const DrivenPart> driven = {}) noexcept;

/// All that can move a part. For each joint the first of these that applies wins: a channel, a
/// record, its goals, and its rates.
struct PartInputs {
  std::span<const DrivenPart> driven;
  std::span<const PartValue> values;
  std::span<const AppearanceSpan> appearances;  ///< With none, no joint leaves rest for a goal.
  double running_s = 0;
  double driven_m = 0;
  const Animations* animations = nullptr;  ///< A joint whose clip is not here stays at rest.
};

/// @pre `transforms` is as long as `parts`.
void pose_parts(std::span<const Part> parts, const PartInputs& inputs,
                std::span<glm::mat4> transforms) noexcept;

/// What to add to the part's UVs after driving this far. Each is within 0 to 1.
[[nodiscard]] glm::vec2 uv_offset(const Part& part, double driven_m) noexcept;

}  // namespace repnet
