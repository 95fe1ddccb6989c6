#pragma once

#include "repnet/image.hpp"
#include "repnet/material.hpp"

// Images in the forms that a GPU takes as they are.
namespace repnet {

/// What an image's channels mean, which decides how it is filtered and compressed.
enum class Texels : std::uint8_t { colours, numbers, normals };

[[nodiscard]] Texels texels_of(Material::Map::Kind kind) noexcept;

struct TextureForm {
  bool mipmaps = true;
  bool block_compression = false;  ///< BC5 for normals, BC3 where there is alpha, and else BC1.
};

/// Each pixel is the mean of those that it covers. Colours are mixed in linear light, with clear
/// pixels counting least. No side falls below 1. @pre The image is RGBA, and has a pixel.
[[nodiscard]] Image reduce_image(const Image& image, int halvings, Texels texels);

/// @pre The image is RGBA, and has a pixel and no mipmaps.
[[nodiscard]] Image to_gpu_texture(Image image, Texels texels, const TextureForm& form);

/// A copy of the chain from this level on. @pre `level` is less than mip_count().
[[nodiscard]] Image mips_from(const Image& image, std::size_t level);

/// What Image::byte_size() is for such an image.
[[nodiscard]] std::uint64_t texture_bytes(std::uint32_t width, std::uint32_t height,
                                          Image::Format format, bool has_mipmaps) noexcept;

}  // namespace repnet
