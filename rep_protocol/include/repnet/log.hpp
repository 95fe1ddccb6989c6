#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace repnet {

enum class Severity : std::uint8_t { debug, info, warning };

/// Takes one line, in which others' text has been made printable. Called from any thread.
using Log = std::function<void(Severity, std::string_view line)>;

inline void discard_log(Severity /*severity*/, std::string_view /*line*/) {}

}  // namespace repnet
