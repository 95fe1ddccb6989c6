#pragma once

// The parts of a description that go beyond shape: what the vehicle gives off or reflects.

#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "repnet/appearance.hpp"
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

/// A region with one temperature. Primitives name their zone; a mask paints it instead.
struct Zone {
  std::string name;
  float emissivity = 0.9F;
  std::optional<std::uint32_t> channel;  ///< The number of the channel that gives it, in kelvin.
  std::optional<BlobIndex> mask;         ///< A texture: white is inside the zone.
  bool derived = false;                  ///< Guessed by repnet, not given by the vendor.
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
  std::string when;  ///< "running", "moving", "fire", ...
  bool loop = true;
  std::optional<std::uint32_t> channel;  ///< Drives pitch and level; speed does if absent.
  std::vector<Recording> recordings;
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

}  // namespace repnet
