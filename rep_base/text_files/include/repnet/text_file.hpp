#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"

namespace repnet {

/// Text as people save it, made UTF-8 with no byte-order mark and with "\n" ending its lines.
/// Reads UTF-8, UTF-16 of either order with or without a mark, and otherwise Windows-1252, which
/// extends Latin-1.
[[nodiscard]] std::string decode_text(ByteView bytes);

/// The decoded text of a file that people type. One over 64 MiB is refused.
Result<std::string> read_text_file(const std::filesystem::path& file);

/// `name` without case or Latin accents, whether they are composed or, as macOS has them, apart.
[[nodiscard]] std::string folded(std::string_view name);

/// The pieces of `text` between any of the `separators`, without the empty ones.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separators);

/// The candidate that takes the fewest edits to reach. Empty if there are none.
[[nodiscard]] std::string nearest(std::string_view word, std::span<const std::string> candidates);

}  // namespace repnet
