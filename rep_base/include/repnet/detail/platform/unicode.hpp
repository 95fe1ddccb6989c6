#pragma once

#include <string>
#include <string_view>

namespace repnet::platform {

/// Text as UTF-8, from the encoding that the system's library finds it to be in. This is built into
/// text_files, so that vendors need not link that library.
[[nodiscard]] std::string convert_to_utf8(std::string_view bytes);

}  // namespace repnet::platform
