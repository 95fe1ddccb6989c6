#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "repnet/bytes.hpp"
#include "repnet/entity_type.hpp"

namespace repnet::dis {

/// The Articulated Part record of DIS, which is also the RPR FOM's ArticulatedParameterStruct.
struct PartRecord {
  std::uint8_t change = 0;        ///< Goes up by one at each change of the value.
  std::uint16_t attached_to = 0;  ///< 0 is the hull; otherwise the parent part's number.
  std::uint32_t type = 0;         ///< The part's class plus the metric.
  float value = 0;
  bool operator==(const PartRecord&) const = default;
};

/// The Attached Part record of DIS: a store on a station.
struct AttachedPart {
  std::uint32_t station = 0;
  EntityType type;
  bool detached = false;  ///< It has gone. Only DIS 7 can say so: before that, it is left out.

  bool operator==(const AttachedPart&) const = default;
};

/// A view of a PDU's variable-parameter records, of which some are articulated parts.
class Parameters {
 public:
  static constexpr std::size_t record_bytes = 16;
  /// Several widely used decoders read the count as a signed byte.
  static constexpr std::size_t max_to_send = 127;

  Parameters() = default;
  explicit Parameters(ByteView records) noexcept : records_{records} {}

  [[nodiscard]] std::size_t size() const noexcept { return records_.size() / record_bytes; }
  [[nodiscard]] ByteView bytes() const noexcept { return records_; }

  /// Record `i`, unless it is of another kind, such as an attached part.
  [[nodiscard]] std::optional<PartRecord> part(std::size_t i) const noexcept;

  /// Record `i`, if it is an attached part. `version` is the PDU's.
  [[nodiscard]] std::optional<AttachedPart> attached(std::size_t i,
                                                     std::uint8_t version) const noexcept;

 private:
  ByteView records_;
};

/// The records as they are on the wire.
[[nodiscard]] Bytes encode(std::span<const PartRecord> records);
[[nodiscard]] Bytes encode_attached(std::span<const AttachedPart> records, std::uint8_t version);

}  // namespace repnet::dis
