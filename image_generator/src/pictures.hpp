#pragma once

// Work on finished pictures.

#include <array>
#include <filesystem>

#include "repnet/error.hpp"
#include "repnet/image.hpp"

namespace repnet::ig {

using Rgba = std::array<std::uint8_t, 4>;

[[nodiscard]] Image filled(std::uint32_t width, std::uint32_t height, Rgba colour);

/// Lays `top` over `picture`, with its top left corner at (x, y). What overhangs is cut off.
void overlay(Image& picture, const Image& top, int x, int y);

/// An opaque picture of the mean light in each square of `factor` pixels a side.
[[nodiscard]] Image shrink(const Image& picture, std::uint32_t factor);

void flip_rows(Image& picture);

Result<> write_png(const std::filesystem::path& path, const Image& picture);

}  // namespace repnet::ig
