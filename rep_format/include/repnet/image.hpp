#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "repnet/bytes.hpp"

namespace repnet {

/// Four bytes a pixel: sRGB red, green and blue, then straight alpha. The top row is first. Only a
/// program that asks for block compression ever gets another format.
struct Image {
  /// BC1 is opaque, BC3 has alpha, and BC5 has the x and y of a normal, from which a shader finds
  /// z. Their blocks of 4 by 4 pixels go row by row, and those at the edges are padded.
  enum class Format : std::uint8_t { rgba, bc1, bc3, bc5 };

  /// One level of the mipmap chain, as a GPU takes it.
  struct Mip {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    ByteView bytes;
  };

  std::uint32_t width = 0;
  std::uint32_t height = 0;
  Bytes rgba;  ///< Empty in any other format.
  Format format = Format::rgba;
  Bytes blocks;                ///< In place of `rgba`.
  std::vector<Bytes> mipmaps;  ///< If it has them: each half the size of the last, down to 1 by 1.

  [[nodiscard]] std::size_t mip_count() const noexcept { return 1 + mipmaps.size(); }

  /// Level 0 is the image itself. @pre `level` is less than mip_count().
  [[nodiscard]] Mip mip(std::size_t level) const noexcept {
    const Bytes& own = format == Format::rgba ? rgba : blocks;
    return {std::max(width >> level, 1U), std::max(height >> level, 1U),
            level == 0 ? own : mipmaps[level - 1]};
  }

  /// With its mipmaps.
  [[nodiscard]] std::uint64_t byte_size() const noexcept {
    std::uint64_t total = rgba.size() + blocks.size();
    for (const Bytes& level : mipmaps) total += level.size();
    return total;
  }

  bool operator==(const Image&) const = default;
};

}  // namespace repnet
