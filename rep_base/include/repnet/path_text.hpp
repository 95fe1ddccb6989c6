#pragma once

// On Windows a path holds UTF-16, and the standard library's own conversions may go by the code
// page. repnet's text is UTF-8 on every system.

#include <filesystem>
#include <string>
#include <string_view>

namespace repnet {

[[nodiscard]] std::string to_text(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path to_path(std::string_view text);

}  // namespace repnet
