#pragma once

#include "repnet/byte_io.hpp"

namespace repnet::convert {

/// As ByteReader::read(), for a value whose least significant byte comes first.
template <WireScalar T>
[[nodiscard]] T read_little(ByteReader& reader) noexcept {
  auto raw = reader.array<sizeof(T)>();
  if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(raw);
  return std::bit_cast<T>(raw);
}

}  // namespace repnet::convert
