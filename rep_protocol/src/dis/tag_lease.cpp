#include "repnet/dis/tag_lease.hpp"

#include <algorithm>

#include "repnet/byte_io.hpp"

namespace repnet::dis {
namespace {

/// The lifetime is written as a channel of this number, which no model can have.
constexpr std::uint32_t lifetime_channel = 0xFFFFFFFF;
constexpr std::size_t checksum_bytes = 8;

constexpr Duration least_unstated_lifetime = std::chrono::seconds{12};
/// The update that the tag was sent with, and five more.
constexpr int updates_per_unstated_lifetime = 6;

}  // namespace

Bytes DataTag::encode() const {
  Tag written = tag;
  if (lifetime) {
    written.channels.insert(written.channels.begin(),
                            {lifetime_channel, static_cast<float>(to_seconds(*lifetime))});
  }
  return encode_tag_datum(written);
}

std::optional<DataTag> DataTag::decode(ByteView value) {
  std::optional<Tag> tag = decode_tag_datum(value);
  if (!tag) return std::nullopt;
  DataTag decoded{std::move(*tag)};
  ByteReader in{value.subspan(checksum_bytes)};
  const ChannelValue first{in.read<std::uint32_t>(), in.read<float>()};
  if (first.number == lifetime_channel && first.value >= 0)
    decoded.lifetime = from_seconds(std::min<double>(first.value, to_seconds(max_lifetime)));
  return decoded;
}

TagLease::TagLease(std::optional<Duration> lifetime, Time now) noexcept
    : until_{now + lifetime.value_or(least_unstated_lifetime)},
      updates_left_{lifetime ? 0 : updates_per_unstated_lifetime} {}

void TagLease::on_entity_state() noexcept {
  updates_left_ = std::max(updates_left_ - 1, 0);
}

}  // namespace repnet::dis
