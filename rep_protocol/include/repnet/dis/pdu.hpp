#pragma once

// The PDUs of IEEE 1278.1 that repnet uses. Versions 5, 6 and 7 share their layouts. A decoded PDU
// views the datagram that it came in, so decoding allocates nothing.

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "repnet/dis/bundle.hpp"
#include "repnet/dis/entity_id.hpp"
#include "repnet/dis/motion.hpp"
#include "repnet/dis/parameters.hpp"
#include "repnet/entity_type.hpp"
#include "repnet/time.hpp"

namespace repnet::dis {

struct Header {
  std::uint8_t version = 7;
  std::uint8_t exercise = 1;
  std::uint32_t timestamp = 0;
  std::uint8_t status = 0;  ///< Always 0 before version 7.
};

/// The relative timestamp of `time`, which wraps each hour.
[[nodiscard]] std::uint32_t relative_timestamp(Time time) noexcept;

/// Type 1.
struct EntityState {
  static constexpr std::size_t max_marking = 11;

  EntityId id;
  std::uint8_t force = 0;  ///< 1 friendly, 2 opposing, 3 neutral.
  EntityType type;
  EntityType alternative_type;
  Motion motion;
  std::uint32_t appearance = 0;
  std::string_view marking;  ///< Empty unless it is ASCII.
  std::uint32_t capabilities = 0;
  Parameters parameters;
};

/// Type 67. It has no entity type, so it cannot introduce an entity.
struct EntityStateUpdate {
  EntityId id;
  glm::vec3 velocity{0};
  Pose pose;
  std::uint32_t appearance = 0;
  Parameters parameters;
};

/// What was fired. For a DIS 7 expendable or explosion only the type is set.
struct Munition {
  EntityType type;
  std::uint16_t warhead = 0;
  std::uint16_t fuse = 0;
  std::uint16_t quantity = 0;
  std::uint16_t rate = 0;  ///< Rounds a minute.
  bool has_expendable_descriptor = false;

  /// Chaff or a flare, which no gun fires.
  [[nodiscard]] bool is_expendable() const noexcept {
    return has_expendable_descriptor || type.kind == 8;
  }
  bool operator==(const Munition&) const = default;
};

/// What a Fire and its Detonation have in common.
struct Shot {
  EntityId shooter;
  EntityId target;
  EntityId round;
  EntityId event;
  Munition munition;
  glm::dvec3 position{0};  ///< World axes, as is the velocity.
  glm::vec3 velocity{0};
  bool operator==(const Shot&) const = default;
};

/// Type 2.
struct Fire {
  Shot shot;
  std::uint32_t mission = 0;
  float range_m = 0;
  bool operator==(const Fire&) const = default;
};

/// Type 3. Its variable parameters are stepped over.
struct Detonation {
  Shot shot;
  glm::vec3 position_on_target{0};  ///< In the target's body axes.
  std::uint8_t result = 0;  ///< 1 entity impact, 2 near an entity, 3 ground impact, 6 dud, ...
  bool operator==(const Detonation&) const = default;
};

/// The fields that open each simulation-management PDU.
struct Addressing {
  EntityId sender;
  EntityId receiver = EntityId::everyone();
  std::uint32_t request = 0;
};

/// A view of the datums that close an Action Request or a Data PDU.
struct Datums {
  std::uint32_t fixed_count = 0;
  std::uint32_t variable_count = 0;
  ByteView bytes;

  /// One variable datum, padded to a multiple of 8 bytes and laid out in `storage`.
  [[nodiscard]] static Datums single(std::uint32_t id, ByteView value, Bytes& storage);

  /// The value of the first whole variable datum with this ID.
  [[nodiscard]] std::optional<ByteView> find(std::uint32_t id) const noexcept;
};

/// Type 13. Its times are stepped over, and sent as zeros: "now".
struct StartResume {
  Addressing addressing;
};

/// Type 14, likewise.
struct StopFreeze {
  Addressing addressing;
  std::uint8_t reason = 0;  ///< 1 recess, 2 termination, ...
};

/// Type 15.
struct Acknowledge {
  static constexpr std::uint16_t start_resume = 3;
  static constexpr std::uint16_t stop_freeze = 4;
  static constexpr std::uint16_t able = 1;  ///< To comply.
  static constexpr std::uint16_t unable = 2;

  Addressing addressing;
  std::uint16_t acknowledged = 0;
  std::uint16_t response = able;
};

/// Type 16.
struct ActionRequest {
  Addressing addressing;
  std::uint32_t action = 0;
  Datums datums;
};

/// Type 20.
struct Data {
  Addressing addressing;
  Datums datums;
};

using Body = std::variant<EntityState, EntityStateUpdate, Fire, Detonation, StartResume, StopFreeze,
                          Acknowledge, ActionRequest, Data>;

struct Pdu {
  Header header;
  Body body;
};

/// One PDU, to be sent as one datagram: many receivers read only the first of a bundle.
/// @pre It has at most Parameters::max_to_send records.
[[nodiscard]] Bytes encode(const Pdu& pdu);

/// Steps through the PDUs of a datagram, passing over other types and versions.
class PduReader {
 public:
  explicit PduReader(ByteView datagram) noexcept : bundle_{datagram} {}

  [[nodiscard]] std::optional<Pdu> next() noexcept;

  /// Well-framed PDUs of other types or versions, so far.
  [[nodiscard]] std::size_t skipped() const noexcept { return skipped_; }
  /// PDUs so far that were cut short or whose motion was not finite.
  [[nodiscard]] std::size_t malformed() const noexcept { return malformed_; }
  /// What was wrong with the first of those, as a clause such as "it is too short".
  [[nodiscard]] std::string_view first_fault() const noexcept { return first_fault_; }

 private:
  void note_fault(std::string_view cause) noexcept;

  Bundle bundle_;
  std::string_view first_fault_;
  std::size_t skipped_ = 0;
  std::size_t malformed_ = 0;
};

}  // namespace repnet::dis
