#pragma once

#include <filesystem>

#include "repnet/image.hpp"

namespace repnet::test {

/// Each is the channels that are bright: 4 for red, 2 for green and 1 for blue.
enum class Hue : std::uint8_t { blue = 1, green, cyan, red, magenta, yellow, white };

/// All the pixels of one hue. Sky and ground have none.
struct Patch {
  std::size_t pixels = 0;
  double x = 0;  ///< Their mean, from the left.
  double y = 0;  ///< From the top.
};

[[nodiscard]] Patch find(const Image& picture, Hue hue);

/// Red, green, blue and alpha.
[[nodiscard]] ByteView pixel(const Image& picture, std::uint32_t x, std::uint32_t y);

[[nodiscard]] Image read_png(const std::filesystem::path& path);

}  // namespace repnet::test
