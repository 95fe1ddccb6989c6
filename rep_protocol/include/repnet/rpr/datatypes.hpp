#pragma once

// The datatypes of the RPR FOM 2.0 (SISO-STD-001), as an HLA 1516 RTI carries them. Numbers are
// big-endian, and each is aligned to its size. No RTI's header is needed.
//
// A decoder allows zeros after a value, up to the next multiple of 8 bytes. Its error has no file:
// the caller knows the object and the attribute.

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "repnet/dis/entity_id.hpp"
#include "repnet/dis/motion.hpp"
#include "repnet/dis/parameters.hpp"
#include "repnet/time.hpp"

namespace repnet::rpr {

/// The attributes of an update, or the parameters of an interaction, by their names in the FOM.
using Values = std::map<std::string, Bytes, std::less<>>;

[[nodiscard]] Bytes encode_entity_type(const EntityType& type);
Result<EntityType> decode_entity_type(ByteView value);

[[nodiscard]] Bytes encode_entity_id(const dis::EntityId& id);
Result<dis::EntityId> decode_entity_id(ByteView value);

/// ForceIdentifierEnum8: 1 friendly, 2 opposing, 3 neutral.
Result<std::uint8_t> decode_force(ByteView value);

/// The text is cut to 11 characters.
[[nodiscard]] Bytes encode_marking(std::string_view text);
/// Empty unless the marking is ASCII.
Result<std::string> decode_marking(ByteView value);

/// SpatialVariantStruct.
struct Spatial {
  dis::Motion motion;
  bool is_frozen = false;
  bool operator==(const Spatial&) const = default;
};

/// What a Spatial keeps of `motion`, which is only the vectors that its algorithm uses. An unknown
/// algorithm, for which the FOM has no position, becomes the static one.
[[nodiscard]] dis::Motion carried_motion(const dis::Motion& motion) noexcept;

[[nodiscard]] Bytes encode_spatial(const Spatial& spatial);
/// Fails if there is no position, or if the pose or the velocity is not finite.
Result<Spatial> decode_spatial(ByteView value);

/// ArticulatedParameterStructLengthlessArray.
struct ParameterArray {
  static constexpr std::size_t max_records = 255;  ///< Of each sort, as many as a DIS PDU holds.

  std::vector<dis::PartRecord> parts;
  std::vector<dis::AttachedPart> attached;
  /// Set by the decoder if the array ended inside an element. The whole ones have been kept.
  bool is_cut_short = false;
  bool operator==(const ParameterArray&) const = default;
};

/// The FOM cannot say that a store is detached, so such a store is left out.
[[nodiscard]] Bytes encode_parameters(const ParameterArray& array);
/// Passes over elements of other kinds, and those that are all zeros, which some encoders append.
Result<ParameterArray> decode_parameters(ByteView value);

/// The user-supplied tag of an update or an interaction: a DIS timestamp as 8 hexadecimal digits.
[[nodiscard]] Bytes encode_tag(std::uint32_t timestamp);
/// Nothing unless the tag begins with a timestamp.
[[nodiscard]] std::optional<std::uint32_t> decode_tag(ByteView tag) noexcept;

/// The stamp for a federation whose clocks agree with UTC. Others use dis::relative_timestamp().
[[nodiscard]] std::uint32_t absolute_timestamp(std::chrono::system_clock::time_point utc) noexcept;

/// How much later `to` is than `from`, if they are within half an hour. Nothing if only one of them
/// is absolute.
[[nodiscard]] std::optional<Duration> time_between(std::uint32_t from, std::uint32_t to) noexcept;

/// When the values with this tag held, for a federation whose clocks agree with UTC. It is `now`
/// unless the tag has an absolute stamp.
[[nodiscard]] Time time_of(
    ByteView tag, Time now = Clock::now(),
    std::chrono::system_clock::time_point utc_now = std::chrono::system_clock::now()) noexcept;

}  // namespace repnet::rpr
