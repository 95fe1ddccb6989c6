#pragma once

#include "repnet/error.hpp"
#include "repnet/image.hpp"

namespace repnet::convert {

/// Whether a DDS file has a DX10 header, or holds BC4 or BC5. OpenSceneGraph reads the rest.
[[nodiscard]] bool is_modern_dds(ByteView file);

/// The first image of such a file: BC1 to BC5, BC7, or 8 bits for each of one or four channels.
/// @pre The size that its header states is within the limits.
Result<Image> decode_modern_dds(ByteView file);

}  // namespace repnet::convert
