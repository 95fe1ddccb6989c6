#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace repnet {

/// Reads a number from the start of `text`, and returns the rest. Nothing if none is there, or if
/// it does not fit. std::from_chars() takes pointers, which not every library's iterators are.
template <class Number, class... Base>
[[nodiscard]] std::optional<std::string_view> read_number(std::string_view text, Number& number,
                                                          Base... base) {
  const auto [end, status] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (status != std::errc{}) return std::nullopt;
  return text.substr(end - text.data());
}

/// Whether all of `text` is one number that fits.
template <class Number, class... Base>
[[nodiscard]] bool read_only_number(std::string_view text, Number& number, Base... base) {
  return read_number(text, number, base...) == std::string_view{};
}

}  // namespace repnet
