#pragma once

#include "repnet/image.hpp"
#include "repnet/limits.hpp"

namespace osg {
class Image;
}

namespace repnet::convert {

/// Decodes SGI, TGA, DDS, BMP, PNG, JPEG, GIF, TIFF or WebP, going by content and not by name.
Result<Image> decode_image(ByteView file, const Limits& limits);

[[nodiscard]] bool is_dds(ByteView file);

/// The picture as OpenGL draws it, with the row at t = 1 on top. Reads DXT blocks too.
Result<Image> to_image(const osg::Image& source, const Limits& limits);

[[nodiscard]] Image flipped(Image image);
[[nodiscard]] Image resized(const Image& image, std::uint32_t width, std::uint32_t height);

/// Scaled down, keeping its shape, until no side is longer than `side`.
[[nodiscard]] Image fitted(const Image& image, std::uint32_t side);

}  // namespace repnet::convert
