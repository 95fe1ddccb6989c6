#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace repnet::convert {

/// Four rows of four pixels, each red, green, blue and alpha.
using PixelBlock = std::array<std::uint8_t, 64>;

/// Decodes one block of BC7, which OpenGL calls BPTC. A block with no valid mode gives zeros.
[[nodiscard]] PixelBlock decode_bc7(std::span<const std::uint8_t, 16> block);

}  // namespace repnet::convert
