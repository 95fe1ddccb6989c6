#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "repnet/assets.hpp"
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

  /// Sets the checksum, the parts and the channels from articulated-part records.
  void set_records(std::span<const dis::PartRecord> records, const dis::Numbering& numbering = {});
};

enum class Sensor : std::uint8_t { visual, infrared };

/// One level of one state of a representation, decoded. Entities that look alike share one.
struct Drawable {
  Root root;
  std::size_t state = 0;
  std::size_t level = 0;  ///< 0 is the finest.
  Sensor sensor = Sensor::visual;
  Model model;

  [[nodiscard]] const Description& description() const noexcept { return root.description(); }
};

struct ZoneTemperature {
  double kelvin = 0;
  bool derived =
      false;  ///< The host sends none: this is where speed and appearance would bring it.
};

/// An entity as a Client knows it.
struct Entity : EntityReport {
  Time updated{};  ///< When the report came.
  /// The best that can be drawn now. Null until the first picture comes: draw a box.
  std::shared_ptr<const Drawable> drawable;
  /// The vendor's infrared skin, if there is one and an infrared viewpoint wants it.
  std::shared_ptr<const Drawable> infrared;
  bool stand_in = false;  ///< The model is of a similar type, not of this one.
  /// Its zones, sounds, effects and tables. Null until the first picture comes, and replaced as
  /// more of them arrive.
  std::shared_ptr<const Assets> assets;

  /// Dead-reckoned, unless the entity is frozen.
  [[nodiscard]] dis::Pose pose_at(Time time) const noexcept;
  /// In world axes, whatever axes the report is in.
  [[nodiscard]] glm::dvec3 velocity_at(Time time) const noexcept;

  /// Sets `transforms[i]` to what takes part i of `description` from rest to its place in model
  /// axes. It follows the reported values and rates, the channels, and rotors' idle rates.
  void pose_parts_at(Time time, const Description& description,
                     std::vector<glm::mat4>& transforms) const;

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

}  // namespace repnet
