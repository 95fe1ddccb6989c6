#include "repnet/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

namespace repnet {
namespace {

struct CodePoint {
  char32_t value = 0;
  std::size_t length = 0;  ///< In bytes; 0 if they are not UTF-8.
};

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return {};
  char32_t value = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return {};
    value = value << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 5> least_for_length{0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (value < least_for_length[length] || value > 0x10FFFF || is_surrogate) return {};
  return {value, length};
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = first_code_point(text).length;
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::optional<double> multiplier(std::string suffix) {
  for (const std::string_view unit : {"bit/s", "bit", "bps", "b"}) {
    if (!suffix.ends_with(unit)) continue;
    suffix.resize(suffix.size() - unit.size());
    break;
  }
  if (suffix.empty()) return 1;
  const std::size_t power = std::string_view{"kmgt"}.find(suffix.front());
  const bool binary = suffix.substr(1) == "i";
  if (power == std::string_view::npos || (suffix.size() > 1 && !binary)) return std::nullopt;
  return std::pow(binary ? 1024.0 : 1000.0, static_cast<double>(power + 1));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [value, length] = first_code_point(text);
    if (value < 0x20 || (value >= 0x7F && value < 0xA0)) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    } else {
      safe += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return safe;
}

std::string to_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string{text};
  std::string utf8;
  for (const char letter : text) {
    const auto value = static_cast<unsigned char>(letter);
    if (value >= 0x80) utf8 += static_cast<char>(0xC0 | value >> 6);
    utf8 += static_cast<char>(value & (value >= 0x80 ? 0xBF : 0x7F));
  }
  return utf8;
}

std::string_view trim(std::string_view text) noexcept {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string to_lower(std::string_view text) {
  std::string lowered{text};
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  constexpr std::string_view prefixes = "kMGTPE";
  double amount = static_cast<double>(bytes) / 1000;
  std::size_t prefix = 0;
  for (; amount >= 999.95; ++prefix) amount /= 1000;
  return fmt::format("{:.1f} {}B", amount, prefixes[prefix]);
}

Result<std::uint64_t> parse_quantity(std::string_view text) {
  const std::string_view trimmed = trim(text);
  double number = 0;
  const auto [rest, status] = std::from_chars(trimmed.begin(), trimmed.end(), number);
  const std::optional<double> scale = multiplier(to_lower(trim({rest, trimmed.end()})));
  if (status != std::errc{} || !scale || !(number >= 0 && number * *scale < 0x1p63)) {
    return Error{.cause = fmt::format("'{}' is not a quantity", text),
                 .remedy = "give a number with an optional multiplier, such as 256k, 50M or 2Gi"};
  }
  return static_cast<std::uint64_t>(std::round(number * *scale));
}

}  // namespace repnet
