#include "repnet/bytes.hpp"

#include <charconv>

namespace repnet {

std::string to_hex(ByteView bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  text.reserve(2 * bytes.size());
  for (const std::uint8_t byte : bytes) {
    text += digits[byte >> 4];
    text += digits[byte & 15];
  }
  return text;
}

bool from_hex(std::string_view digits, std::span<std::uint8_t> out) noexcept {
  if (digits.size() != 2 * out.size()) return false;
  const char* pair = digits.data();
  for (std::uint8_t& byte : out) {
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) return false;
    pair += 2;
  }
  return true;
}

}  // namespace repnet
