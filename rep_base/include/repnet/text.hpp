#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "repnet/error.hpp"

namespace repnet {

/// Text from a file or the network, made safe for a terminal or one line of a log: control
/// characters and bytes that are not UTF-8 become \xNN.
[[nodiscard]] std::string printable(std::string_view text);

/// `text` as UTF-8: unchanged if it already is, and otherwise read as Latin-1.
[[nodiscard]] std::string to_utf8(std::string_view text);

[[nodiscard]] std::string_view trim(std::string_view text) noexcept;

/// Lowers ASCII letters only.
[[nodiscard]] std::string to_lower(std::string_view text);

/// "812 B", "4.1 kB", "2.3 MB": decimal units.
[[nodiscard]] std::string format_bytes(std::uint64_t bytes);

/// A count with an optional multiplier: "256k", "1.5M", "2G" (decimal) or "4Ki", "256Mi", "2Gi"
/// (binary). A closing "B", "bit", "bit/s" or "bps" is allowed and changes nothing.
[[nodiscard]] Result<std::uint64_t> parse_quantity(std::string_view text);

}  // namespace repnet
