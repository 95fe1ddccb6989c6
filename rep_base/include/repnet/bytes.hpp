#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace repnet {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

[[nodiscard]] inline ByteView as_bytes(std::string_view text) noexcept {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

[[nodiscard]] inline std::string_view as_text(ByteView bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

[[nodiscard]] inline Bytes to_bytes(ByteView bytes) {
  return {bytes.begin(), bytes.end()};
}

/// Two lower-case digits a byte.
[[nodiscard]] std::string to_hex(ByteView bytes);

/// Fills `out` from exactly twice as many hex digits, of either case. False for any other text.
[[nodiscard]] bool from_hex(std::string_view digits, std::span<std::uint8_t> out) noexcept;

}  // namespace repnet
