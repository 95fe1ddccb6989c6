#pragma once

#include "repnet/image.hpp"

namespace repnet::convert {

/// Direct3D's names for the formats that code an image in blocks of 4 by 4 pixels.
enum class BlockFormat : std::uint8_t { bc1, bc2, bc3, bc4, bc4_signed, bc5, bc5_signed, bc7 };

/// Fills `image`, whose size is set, with the first block at the top left. BC4 gives grey. BC5
/// holds the x and y of normals, so blue is given their z. Returns false if there are too few
/// bytes.
[[nodiscard]] bool decode_blocks(ByteView blocks, BlockFormat format, Image& image);

}  // namespace repnet::convert
