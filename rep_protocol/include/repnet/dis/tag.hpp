#pragma once

// How an entity's updates name its representation without disturbing other simulators.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "repnet/digest.hpp"
#include "repnet/dis/parameters.hpp"
#include "repnet/part.hpp"

namespace repnet::dis {

/// The numbers that repnet takes from DIS's unassigned ranges. Unassigned is not reserved, so a
/// site can move them, as long as all its programs agree.
struct Numbering {
  /// The part class of the checksum: a multiple of 32. The channels take the next 63 classes.
  std::uint32_t class_base = 14336;
  std::uint32_t request_datum = 0x52500001;
  std::uint32_t tag_datum = 0x52500002;
};

struct ChannelValue {
  std::uint32_t number = 0;
  float value = 0;
  bool operator==(const ChannelValue&) const = default;
};

/// What repnet adds to an update.
struct Tag {
  std::optional<Checksum> checksum;
  std::vector<ChannelValue> channels;
  bool operator==(const Tag&) const = default;
};

/// The records that a host appends after those of its real parts.
[[nodiscard]] std::vector<PartRecord> tag_records(const Tag& tag, const Numbering& numbering = {});

/// Sorts an update's records into `tag` and `parts`, replacing their contents and reusing their
/// memory. A missing, repeated, fractional or oversized piece of the checksum means no checksum.
/// Returns how many values were left out for not being finite.
std::size_t read_records(Parameters records, const Numbering& numbering, Tag& tag,
                         std::vector<PartValue>& parts);

/// The tag as the value of a Data PDU's datum, for sites whose simulators reject unknown parts.
/// @pre The tag has a checksum.
[[nodiscard]] Bytes encode_tag_datum(const Tag& tag);
[[nodiscard]] std::optional<Tag> decode_tag_datum(ByteView value);

}  // namespace repnet::dis
