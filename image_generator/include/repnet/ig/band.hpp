#pragma once

#include <cstdint>
#include <string_view>

#include "repnet/error.hpp"

namespace repnet::ig {

/// The light that a picture is taken in: visible, mid-wave infrared or long-wave infrared.
enum class Band : std::uint8_t { visual, mwir, lwir };

[[nodiscard]] std::string_view to_string(Band band) noexcept;
Result<Band> parse_band(std::string_view name);

}  // namespace repnet::ig
