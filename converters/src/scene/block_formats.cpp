#include "scene/block_formats.hpp"

#include <squish.h>

#include <algorithm>
#include <cmath>

#include "scene/bc7.hpp"

namespace repnet::convert {
namespace {

/// One channel of a BC4 or BC5 block, from 0 to 1.
std::array<float, 16> decode_channel_block(ByteView block, bool is_signed) {
  const auto raw = [&](std::size_t i) -> int {
    return is_signed ? static_cast<std::int8_t>(block[i]) : block[i];
  };
  const auto end = [&](std::size_t i) {
    return is_signed ? static_cast<float>(std::max(raw(i), -127) + 127) / 254
                     : static_cast<float>(raw(i)) / 255;
  };
  std::array<float, 8> palette{end(0), end(1), 0, 0, 0, 0, 0, 1};
  const int steps = raw(0) > raw(1) ? 7 : 5;
  for (int i = 1; i < steps; ++i) {
    palette.at(i + 1) =
        std::lerp(end(0), end(1), static_cast<float>(i) / static_cast<float>(steps));
  }
  std::uint64_t bits = 0;
  for (std::size_t i = 8; i-- > 2;) bits = bits << 8 | block[i];
  std::array<float, 16> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values.at(i) = palette.at(bits >> (3 * i) & 7);
  return values;
}

PixelBlock decode_one_block(ByteView block, BlockFormat format) {
  using enum BlockFormat;
  if (format == bc7) return decode_bc7(block.first<16>());
  PixelBlock pixels{};
  if (format <= bc3) {
    const int flags = format == bc1 ? squish::kDxt1 : format == bc2 ? squish::kDxt3 : squish::kDxt5;
    squish::Decompress(pixels.data(), block.data(), flags);
    return pixels;
  }
  const bool is_signed = format == bc4_signed || format == bc5_signed;
  const std::array<float, 16> red = decode_channel_block(block.first(8), is_signed);
  const std::array<float, 16> green = decode_channel_block(block.last(8), is_signed);
  for (std::size_t i = 0; i < red.size(); ++i) {
    const float x = 2 * red.at(i) - 1;
    const float y = 2 * green.at(i) - 1;
    const float z = std::sqrt(std::max(0.0F, 1 - x * x - y * y));
    const std::array colour{red.at(i), green.at(i), format < bc5 ? red.at(i) : (z + 1) / 2, 1.0F};
    for (std::size_t c = 0; c < colour.size(); ++c) {
      pixels.at(4 * i + c) = static_cast<std::uint8_t>(std::lround(255 * colour.at(c)));
    }
  }
  return pixels;
}

}  // namespace

bool decode_blocks(ByteView blocks, BlockFormat format, Image& image) {
  using enum BlockFormat;
  const std::size_t block_bytes = format == bc1 || format == bc4 || format == bc4_signed ? 8 : 16;
  for (std::size_t top = 0; top < image.height; top += 4) {
    for (std::size_t left = 0; left < image.width; left += 4) {
      if (blocks.size() < block_bytes) return false;
      const PixelBlock pixels = decode_one_block(blocks.first(block_bytes), format);
      blocks = blocks.subspan(block_bytes);
      for (std::size_t row = 0; row < 4 && top + row < image.height; ++row) {
        std::copy_n(&pixels.at(16 * row), 4 * std::min<std::size_t>(4, image.width - left),
                    &image.rgba[4 * ((top + row) * image.width + left)]);
      }
    }
  }
  return true;
}

}  // namespace repnet::convert
