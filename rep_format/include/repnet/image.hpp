#pragma once

#include <cstdint>

#include "repnet/bytes.hpp"

namespace repnet {

/// Four bytes a pixel: sRGB red, green and blue, then straight alpha. The top row is first.
struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  Bytes rgba;
  bool operator==(const Image&) const = default;
};

}  // namespace repnet
