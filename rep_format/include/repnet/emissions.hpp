#pragma once

// The parts of a description that go beyond shape: what the vehicle gives off or reflects.

#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "repnet/appearance.hpp"
#include "repnet/bounds.hpp"
#include "repnet/entity_type.hpp"
#include "repnet/index.hpp"
#include "repnet/part.hpp"

namespace repnet {

/// A point and a direction on the hull or on a part: metres, in model axes, at rest.
struct Place {
  std::optional<PartIndex> part;
  glm::vec3 position{0};
  glm::vec3 direction{0, 0, 1};
  bool operator==(const Place&) const = default;
};

/// The meaning of one number that the host sends in each update.
struct Channel {
  static constexpr std::uint32_t max_count = 63;

  std::uint32_t number = 0;  ///< Below max_count.
  std::string name;
  std::string unit;
  Range range{0, 1};
  float initial = 0;              ///< Assumed while the host sends none.
  std::optional<PartIndex> part;  ///< A part whose first joint follows the channel.
  bool operator==(const Channel&) const = default;
};

/// How far above the air's temperature a zone settles, in kelvin, for each cause. They add up.
struct Heating {
  float idle_k = 0;             ///< While the engine runs.
  float load_k = 0;             ///< At full engine load.
  float motion_k = 0;           ///< For each 10 m/s.
  float sun_k = 0;              ///< In 1000 W/m² of sunshine.
  float shot_k = 0;             ///< The sudden rise at each shot.
  float time_constant_s = 300;  ///< Heat capacity over conductance to the air.
  bool operator==(const Heating&) const = default;
};

/// Surfaces with one temperature: the primitives that name the zone, and what its fields add.
struct Zone {
  std::string name;
  float emissivity = 0.9F;
  std::optional<std::uint32_t> channel;  ///< The number of the channel that gives it, in kelvin.
  std::optional<BlobIndex> mask;         ///< A texture over the model's own: white is inside.
  bool derived = false;                  ///< Guessed by repnet, not given by the vendor.
  std::vector<std::string> materials;    ///< Those under the mask; none means all with a texture.
  std::vector<PartIndex> parts;          ///< Takes their primitives that name no zone.
  std::optional<Bounds> box;             ///< Takes the hull inside it, with a soft edge.
  Heating heating;
  bool operator==(const Zone&) const = default;
};

/// One recording, and the value of the sound's driver at which it was made.
struct Recording {
  BlobIndex blob{};
  float at = 0;
  float level_db = 90;  ///< Sound pressure level at 1 m.
  bool operator==(const Recording&) const = default;
};

struct Sound {
  std::string name;
  /// A loop's is "running", "moving", "flaming" or "always"; a one-shot's, "fire" or "detonation".
  /// With any other word, or none, it is heard only as part of an effect.
  std::string when;
  bool loop = true;
  std::optional<std::uint32_t> channel;  ///< Drives pitch and level; speed does if absent.
  std::vector<Recording> recordings;     ///< By rising `at`.
  /// How a recording changes for each unit by which the driver exceeds its `at`.
  float octaves_per_unit = 0;
  float db_per_unit = 0;
  Place place;
  bool operator==(const Sound&) const = default;
};

/// Something brief or lasting that the vehicle causes: a flash, an impact, smoke.
struct Effect {
  enum class Trigger : std::uint8_t { fire, detonation, appearance };

  std::string name;
  std::string kind;  ///< "flash", "tracer", "impact", "dust", "smoke" or "flame".
  Trigger trigger = Trigger::fire;
  std::optional<EntityType> munition;  ///< Zero fields match anything.
  std::vector<std::uint32_t> results;  ///< Detonation results; none means all.
  std::vector<Condition> when;         ///< For Trigger::appearance.
  Place place;
  std::optional<BlobIndex> texture;
  std::string sound;  ///< The name of a Sound.
  glm::vec3 colour{1};
  float size_m = 1;
  float duration_s = 1;
  float temperature_k = 0;  ///< 0 is ambient.
  bool derived = false;     ///< Supplied by repnet, not by the vendor.
  bool operator==(const Effect&) const = default;
};

/// Where the entity's marking (its bumper number) is painted. The place faces outwards.
struct Marking {
  Place place;
  glm::vec3 up{0, 1, 0};
  float height_m = 0.3F;
  glm::vec3 colour{1};
  bool operator==(const Marking&) const = default;
};

/// How the mesh material of this name reflects: shares of amplitude, 1 for metal.
struct Reflector {
  std::string material;
  float radar = 1;
  float sonar = 1;
  bool operator==(const Reflector&) const = default;
};

/// Echo strength by aspect and frequency, for the first state at rest. The blob has a big-endian
/// int16 for each frequency, elevation and azimuth, the last changing fastest: hundredths of a
/// decibel of cross-section (dBsm) for radar, or of target strength for sonar.
struct ReflectionTable {
  enum class Kind : std::uint8_t { radar, sonar };

  Kind kind = Kind::radar;
  std::vector<float> frequencies_hz;  ///< Rising.
  std::vector<float> elevations_deg;  ///< Rising.
  std::uint32_t azimuths = 360;       ///< Evenly spaced, clockwise from dead ahead.
  BlobIndex blob{};
  bool operator==(const ReflectionTable&) const = default;
};

}  // namespace repnet
