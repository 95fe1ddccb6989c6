#pragma once

// Datagrams about things that do not exist, as a faulty program would send in a flood.

#include "repnet/dis/pdu.hpp"
#include "repnet/dis/tag.hpp"
#include "repnet/lan/erasure_code.hpp"
#include "repnet/lan/message.hpp"

namespace repnet::test {

/// Each number gives another entity, of another type, with another checksum if it has one.
inline Bytes made_up_entity(std::uint32_t number, bool has_checksum) {
  const auto high = static_cast<std::uint16_t>(100 + number / 60'000);
  const auto low = static_cast<std::uint16_t>(1 + number % 60'000);
  const dis::Tag tag{Checksum{0x9E3779B97F4A7C15 * (number + 1ULL)}};
  const Bytes records = has_checksum ? dis::encode(dis::tag_records(tag)) : Bytes{};
  return dis::encode({{7, 1},
                      dis::EntityState{.id = {high, 1, low},
                                       .type = {9, 9, low, static_cast<std::uint8_t>(high)},
                                       .parameters = dis::Parameters{records}}});
}

inline Bytes datagram_of(lan::Payload payload, lan::NodeId from = {}) {
  Bytes datagram;
  lan::encode({from, 1, std::move(payload)}, datagram);
  return datagram;
}

/// Each number gives another piece of some blob of 200 MB, and no blob is ever finished.
inline Bytes made_up_symbol(std::uint32_t number) {
  const lan::Layout layout{200'000'000};
  const Bytes bytes(layout.symbol_bytes(), 0x55);
  const lan::ObjectId object{.size = static_cast<std::uint32_t>(layout.size()), .name = number / 8};
  return datagram_of(lan::Symbol{object, 0, static_cast<std::uint8_t>(number % 8), 0, 0, bytes},
                     lan::NodeId{number / 8 % 16});
}

}  // namespace repnet::test
