#include "repnet/gpu_texture.hpp"

#include <array>
#include <cstring>

// Compiled in, so that a vendor has nothing more to link.
#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

#include "repnet/detail/platform/process.hpp"

namespace repnet {
namespace {

constexpr std::uint32_t block_side = 4;
using BlockPixels = std::array<std::uint8_t, std::size_t{4} * block_side * block_side>;

std::uint64_t level_bytes(std::uint64_t width, std::uint64_t height, Image::Format format) {
  if (format == Image::Format::rgba) return 4 * width * height;
  const std::uint64_t blocks =
      ((width + block_side - 1) / block_side) * ((height + block_side - 1) / block_side);
  return blocks * (format == Image::Format::bc1 ? 8 : 16);
}

Image::Format block_format_for(const Image& image, Texels texels) {
  if (texels == Texels::normals) return Image::Format::bc5;
  for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) {
    if (image.rgba[alpha] != 255) return Image::Format::bc3;
  }
  return Image::Format::bc1;
}

/// Beyond an edge the last pixel is repeated.
BlockPixels block_at(const Image& image, std::uint32_t left, std::uint32_t top) {
  BlockPixels pixels;
  std::uint8_t* out = pixels.data();
  for (std::uint32_t y = top; y < top + block_side; ++y) {
    const std::uint8_t* const row =
        image.rgba.data() + std::size_t{4} * image.width * std::min(y, image.height - 1);
    for (std::uint32_t x = left; x < left + block_side; ++x, out += 4)
      std::memcpy(out, row + std::size_t{4} * std::min(x, image.width - 1), 4);
  }
  return pixels;
}

void compress_block(BlockPixels pixels, Image::Format format, std::uint8_t* out) {
  if (format != Image::Format::bc5) {
    return stb_compress_dxt_block(out, pixels.data(), format == Image::Format::bc3 ? 1 : 0,
                                  STB_DXT_NORMAL);
  }
  for (std::size_t i = 1; i < pixels.size() / 4; ++i)
    std::memcpy(&pixels[2 * i], &pixels[4 * i], 2);
  stb_compress_bc5_block(out, pixels.data());
}

Bytes in_format(Image image, Image::Format format) {
  if (format == Image::Format::rgba) return std::move(image.rgba);
  Bytes blocks(level_bytes(image.width, image.height, format));
  std::uint8_t* out = blocks.data();
  for (std::uint32_t top = 0; top < image.height; top += block_side) {
    for (std::uint32_t left = 0; left < image.width; left += block_side) {
      compress_block(block_at(image, left, top), format, out);
      out += level_bytes(block_side, block_side, format);
    }
  }
  platform::discard_pages(image.rgba.data(), image.rgba.size());
  return blocks;
}

Bytes& top_level(Image& image) {
  return image.format == Image::Format::rgba ? image.rgba : image.blocks;
}

}  // namespace

Texels texels_of(Material::Map::Kind kind) noexcept {
  if (is_colour(kind)) return Texels::colours;
  const bool is_normal =
      kind == Material::Map::Kind::normal || kind == Material::Map::Kind::clearcoat_normal;
  return is_normal ? Texels::normals : Texels::numbers;
}

Image to_gpu_texture(Image image, Texels texels, const TextureForm& form) {
  Image texture{.width = image.width, .height = image.height};
  if (form.block_compression) texture.format = block_format_for(image, texels);
  for (Bytes* level = &top_level(texture);; level = &texture.mipmaps.emplace_back()) {
    const bool is_last = !form.mipmaps || std::max(image.width, image.height) == 1;
    Image next = is_last ? Image{} : reduce_image(image, 1, texels);
    *level = in_format(std::exchange(image, std::move(next)), texture.format);
    if (is_last) return texture;
  }
}

Image mips_from(const Image& image, std::size_t level) {
  const Image::Mip top = image.mip(level);
  Image rest{.width = top.width, .height = top.height, .format = image.format};
  top_level(rest) = to_bytes(top.bytes);
  rest.mipmaps.assign(image.mipmaps.begin() + static_cast<std::ptrdiff_t>(level),
                      image.mipmaps.end());
  return rest;
}

std::uint64_t texture_bytes(std::uint32_t width, std::uint32_t height, Image::Format format,
                            bool has_mipmaps) noexcept {
  std::uint64_t total = level_bytes(width, height, format);
  while (has_mipmaps && std::max(width, height) > 1) {
    width = std::max(width / 2, 1U);
    height = std::max(height / 2, 1U);
    total += level_bytes(width, height, format);
  }
  return total;
}

}  // namespace repnet
