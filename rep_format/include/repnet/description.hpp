#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "repnet/appearance.hpp"
#include "repnet/bounds.hpp"
#include "repnet/digest.hpp"
#include "repnet/emissions.hpp"
#include "repnet/entity_type.hpp"
#include "repnet/error.hpp"
#include "repnet/features.hpp"
#include "repnet/index.hpp"
#include "repnet/level.hpp"
#include "repnet/limits.hpp"
#include "repnet/part.hpp"

namespace repnet {

/// The major version of the format that this library writes, and the newest that it reads.
inline constexpr std::uint32_t format_version = 1;

namespace media_type {
inline constexpr std::string_view description = "application/vnd.repnet.representation.v1+json";
inline constexpr std::string_view mesh = "application/vnd.repnet.mesh.v1+zstd";
inline constexpr std::string_view texture = "image/webp";
inline constexpr std::string_view sound = "audio/ogg";
inline constexpr std::string_view reflection = "application/vnd.repnet.reflection.v1";
inline constexpr std::string_view animation = "application/vnd.repnet.animation.v1+zstd";
}  // namespace media_type

/// A row of the blob table. A blob of an unknown media type is carried and never decoded.
struct BlobEntry {
  Digest digest;
  std::uint64_t size = 0;
  std::string media_type;
  // What a client plans its memory by, before it has the blob. Each is 0 if it is not stated.
  std::uint64_t decoded_bytes = 0;  ///< Of a mesh's arrays.
  std::uint32_t width = 0;          ///< Of an image.
  std::uint32_t height = 0;
  bool operator==(const BlobEntry&) const = default;
};

/// One look of the vehicle: intact, damaged, destroyed, burning, ...
struct State {
  std::string name;
  std::vector<Condition> when;         ///< Any one of these selects the state.
  std::int32_t priority = 0;           ///< Of several selected states, the highest is shown.
  bool derived = false;                ///< Made by repnet, not by the vendor.
  std::vector<Level> levels;           ///< Finest first. The last needs no texture.
  std::vector<Level> infrared_levels;  ///< The vendor's infrared skin, finest first, if any.
  bool fallen = false;  ///< A person, lying where the fall ends. Other derived states are charred.

  /// A state with no levels yet, selected as its name suggests: "damaged", "destroyed",
  /// "burning", "smoking", "mobility_kill" or "firepower_kill". Other names get no condition.
  [[nodiscard]] static State named(std::string name);
  bool operator==(const State&) const = default;
};

/// Everything about a representation but its bulk. Model axes are metres with +Y up and +Z
/// forward, so +X is the vehicle's left. docs/format.md specifies the JSON form.
struct Description {
  std::string name;
  std::string version;
  std::string vendor;
  std::string licence;
  std::vector<EntityType> entity_types;  ///< A host announces the first.
  Bounds bounds;                         ///< Of the first state, at rest.
  std::vector<BlobEntry> blobs;
  std::vector<State> states;  ///< The first is shown when no other is selected.
  std::vector<Part> parts;
  std::vector<Channel> channels;
  std::vector<Zone> zones;
  std::vector<Sound> sounds;
  std::vector<Effect> effects;
  std::vector<Marking> markings;
  std::vector<Reflector> reflectors;
  std::vector<ReflectionTable> reflection_tables;

  std::vector<Switch> switches;
  std::vector<Livery> liveries;
  std::vector<Light> lights;
  std::vector<Station> stations;
  std::vector<Posture> postures;
  std::uint32_t bones = 0;                   ///< The tracks of each posture's clip.
  glm::vec3 anchor{0};                       ///< The point by which it hangs on another's station.
  std::optional<EntityType> conditions_for;  ///< Needed only if it has no entity type.

  /// The type whose appearance fields the switches, liveries, lights and joints name.
  [[nodiscard]] EntityType conditions_type() const noexcept;

  /// Of its states, skins, switches and liveries.
  [[nodiscard]] std::vector<const Level*> all_levels() const;

  /// The animation blobs of its parts' joints, some perhaps several times.
  [[nodiscard]] std::vector<BlobIndex> part_clips() const;

  /// Null if it has none of this number.
  [[nodiscard]] const Station* station(std::uint32_t number) const noexcept;

  /// The position in `states` of the one to show for these appearance bits, which are a land
  /// platform's or come from appearance::as_platform().
  [[nodiscard]] std::size_t state_for(std::uint32_t appearance_bits) const noexcept;

  /// The position in `states` of the one with this name. The error lists the names.
  Result<std::size_t> find_state(std::string_view state_name) const;

  bool operator==(const Description&) const = default;
};

/// Checks every index, count and number, so that users of a description need not.
Result<> validate(const Description& description, const Limits& limits = {});

/// Compact JSON. Equal descriptions give equal bytes.
[[nodiscard]] std::string to_json(const Description& description);

/// Parses and validates. Unknown fields are skipped; a newer major version is refused by name.
Result<Description> parse_description(std::string_view json, const Limits& limits = {});

}  // namespace repnet
