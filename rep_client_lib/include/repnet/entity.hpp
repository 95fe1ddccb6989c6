#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <array>
#include "repnet/assets.hpp"
#include "repnet/composition.hpp"
#include "repnet/dis/entity_id.hpp"
#include "repnet/dis/motion.hpp"
#include "repnet/dis/tag.hpp"
#include "repnet/infrared/heat.hpp"
#include "repnet/model.hpp"
#include "repnet/time.hpp"

namespace repnet {

/// What a host says of one of its entities.
struct EntityReport {
  dis::EntityId id;
  EntityType type;
  std::optional<Checksum> checksum;  ///< Without one, the entity gets a model by its type.
  std::uint8_t force = 1;            ///< 1 friendly, 2 opposing, 3 neutral.
  std::string marking;               ///< Up to 11 characters, from the network: treat it as data.
  std::uint32_t appearance = 0;
  dis::Motion motion;
  std::vector<PartValue> parts;
  std::vector<dis::ChannelValue> channels;
  std::vector<dis::AttachedPart>
      attached;  ///< Its stores. A Client leaves out those that have gone.
  std::optional<EntityType> alternative_type;  ///< What other forces see, if that is not `type`.
  /// For Client::report(): when `motion` held, and when the values of `parts` did, if not at the
  /// call. Keep each time while its values stay the same, or a report of something else sets the
  /// entity back. A Publisher goes by the time that it is given instead.
  std::optional<Time> motion_time;
  std::optional<Time> parts_time;

  /// Sets the checksum, the parts and the channels from articulated-part records.
  void set_records(std::span<const dis::PartRecord> records, const dis::Numbering& numbering = {});
};

enum class Sensor : std::uint8_t { visual, infrared };

/// One level of one state of a representation, decoded, with the switches, livery and glowing
/// surfaces that the entity's appearance asks for. Entities that look alike share one.
struct Drawable {
  Root root;
  std::size_t state = 0;
  std::size_t level = 0;  ///< 0 is the finest.
  Sensor sensor = Sensor::visual;
  Model model;
  Configuration configuration;
  /// If not 0, its larger images have been halved until no side is longer than this.
  std::uint32_t max_image_side = 0;

  [[nodiscard]] const Description& description() const noexcept { return root.description(); }
};

struct ZoneTemperature {
  double kelvin = 0;
  bool derived =
      false;  ///< The host sends none: this is where speed and appearance would bring it.
};

/// A store on one of the stations of an entity's model.
struct CarriedStore {
  std::uint32_t station = 0;  ///< Its number.
  EntityType type;
  std::shared_ptr<const Drawable> drawable;  ///< Null until its first picture comes.
  bool stand_in = false;

  bool operator==(const CarriedStore&) const = default;
};

/// A light that is lit at this moment, in the entity's model axes.
struct LitLight {
  const Light* light = nullptr;  ///< In the description that was asked about.
  glm::vec3 position{0};
  glm::vec3 direction{0};  ///< A unit vector.
};

/// What a Client remembers of an entity's earlier updates, for all that moves gradually.
struct EntityHistory {
  struct PastAppearance {
    Time until = long_ago;
    std::uint32_t bits = 0;
  };

  /// Where it was drawn as the latest report came, and how long it takes to leave there.
  struct Correction {
    dis::Pose from;
    Duration span{};
  };

  std::array<PastAppearance, 4> appearances{};  ///< As shown, and oldest first.
  double driven_m = 0;                          ///< Up to the latest report.
  bool has_lowered_gear = false;                ///< So its host sends that bit.
  Correction correction;
};

/// An entity as a Client knows it.
struct Entity : EntityReport {
  Time updated{};  ///< When the report came. The values of `parts` are brought forward to then.
  /// The best that can be drawn now. Null until the first picture comes: draw a box.
  std::shared_ptr<const Drawable> drawable;
  /// The vendor's infrared skin, if there is one and an infrared viewpoint wants it.
  std::shared_ptr<const Drawable> infrared;
  bool stand_in = false;  ///< The model is of a similar type, not of this one.
  /// Its zones, sounds, effects and tables. Null until the first picture comes, and replaced as
  /// more of them arrive.
  std::shared_ptr<const Assets> assets;
  std::vector<CarriedStore> stores;
  /// The type that it is shown as, in place of its own and of its checksum: see
  /// ClientOptions::force.
  std::optional<EntityType> guise;
  EntityHistory history;

  /// Its appearance, with what its other fields tell filled in: a person's gait by their speed, and
  /// an aircraft's gear if its host sends a record for that, or never sets the bit.
  [[nodiscard]] std::uint32_t shown_appearance() const noexcept;

  /// How far it has gone forwards since it appeared. A person's every step counts as forwards.
  [[nodiscard]] double driven_m_at(Time time) const noexcept;

  /// Dead-reckoned, unless the entity is frozen, and smoothed if ClientOptions::smoothing is set.
  [[nodiscard]] dis::Pose pose_at(Time time) const noexcept;
  /// In world axes, whatever axes the report is in.
  [[nodiscard]] glm::dvec3 velocity_at(Time time) const noexcept;

  /// Sets `transforms[i]` to what takes part i of `description` from rest to its place in model
  /// axes. It follows the reported values and rates, the channels, the appearance, the distance
  /// driven, and rotors' idle rates.
  void pose_parts_at(Time time, const Description& description,
                     std::vector<glm::mat4>& transforms) const;

  /// Sets a joint matrix for each of the description's bones, for a GPU or for skin_vertices().
  void pose_bones_at(Time time, const Description& description,
                     std::vector<glm::mat4>& matrices) const;

  /// Sets `lit` to the lights of `description` that are lit, which on a wreck are none.
  /// `part_poses` is from pose_parts_at().
  void lights_at(Time time, const Description& description, std::span<const glm::mat4> part_poses,
                 std::vector<LitLight>& lit) const;

  /// The reported value within the channel's range, or else its initial one.
  [[nodiscard]] float channel_value(const Channel& channel) const noexcept;

  [[nodiscard]] infrared::Activity activity() const noexcept;

  /// For one of infrared::zones_of(`description`).
  [[nodiscard]] ZoneTemperature temperature_of(const Zone& zone, const Description& description,
                                               const infrared::Weather& weather) const noexcept;

  /// The echo back to a sensor at this place in world axes: dBsm for radar, and target strength for
  /// sonar. Nothing if the model has no such table, or it has not arrived: see Senses::reflection.
  [[nodiscard]] std::optional<double> echo_db(ReflectionTable::Kind kind, const glm::dvec3& sensor,
                                              double frequency_hz, Time time) const noexcept;
};

/// What takes a store from its own model axes to its carrier's. `parts` is from pose_parts_at().
/// Nothing if the store has no drawable, or the carrier no such station.
[[nodiscard]] std::optional<glm::mat4> place_store(const CarriedStore& store,
                                                   const Description& carrier,
                                                   std::span<const glm::mat4> parts) noexcept;

}  // namespace repnet
