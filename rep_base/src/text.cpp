#include "repnet/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <iterator>
#include <locale>
#include <optional>

#include "repnet/bytes.hpp"
#include "repnet/detail/read_number.hpp"

namespace repnet {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

/// Takes the first character off `text`, or the first byte if it does not start one.
std::optional<char32_t> take_character(std::string_view& text) {
  const char* next = text.data();
  const char32_t value = Utf8::decode(next, text.data() + text.size());
  const bool is_valid = boost::locale::utf::is_valid_codepoint(value);
  text.remove_prefix(is_valid ? next - text.data() : 1);
  return is_valid ? std::optional{value} : std::nullopt;
}

std::optional<double> multiplier(std::string_view suffix) {
  for (const std::string_view unit : {"bit/s", "bit", "bps", "b"}) {
    if (!suffix.ends_with(unit)) continue;
    suffix.remove_suffix(unit.size());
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
    const auto first_byte = static_cast<unsigned char>(text.front());
    std::string_view rest = text;
    const char32_t value = take_character(rest).value_or(0);
    const bool is_control = value < 0x20 || (value >= 0x7F && value < 0xA0);
    const std::size_t length = is_control ? 1 : text.size() - rest.size();
    if (is_control) {
      safe += fmt::format("\\x{:02x}", first_byte);
    } else {
      safe += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return safe;
}

std::string to_utf8(std::string_view text) {
  std::string_view rest = text;
  bool is_utf8 = true;
  while (is_utf8 && !rest.empty()) is_utf8 = take_character(rest).has_value();
  if (is_utf8) return std::string{text};
  std::string utf8;
  for (const std::uint8_t byte : as_bytes(text)) Utf8::encode(byte, std::back_inserter(utf8));
  return utf8;
}

std::string_view trim(std::string_view text) noexcept {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string to_lower(std::string_view text) {
  std::string lowered{text};
  std::use_facet<std::ctype<char>>(std::locale::classic())
      .tolower(lowered.data(), lowered.data() + lowered.size());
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
  const std::optional<std::string_view> rest = read_number(trimmed, number);
  const std::optional<double> scale = rest ? multiplier(to_lower(trim(*rest))) : std::nullopt;
  if (!scale || !(number >= 0 && number * *scale < 0x1p63)) {
    return Error{.cause = fmt::format("'{}' is not a quantity", text),
                 .remedy = "give a number with an optional multiplier, such as 256k, 50M or 2Gi"};
  }
  return static_cast<std::uint64_t>(std::round(number * *scale));
}

}  // namespace repnet
