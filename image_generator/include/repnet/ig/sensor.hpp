#pragma once

#include <cstdint>
#include <string_view>

#include "repnet/error.hpp"

namespace repnet::ig {

/// What a picture is taken with: the eye, or a mid-wave or long-wave infrared camera.
enum class Sensor : std::uint8_t { visual, mwir, lwir };

[[nodiscard]] std::string_view to_string(Sensor sensor) noexcept;
Result<Sensor> parse_sensor(std::string_view name);

}  // namespace repnet::ig
