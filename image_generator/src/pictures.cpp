#include "pictures.hpp"

#include <algorithm>
#include <cmath>

#include "repnet/files.hpp"
#include "repnet/scene/colour.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet::ig {
namespace {

std::size_t offset(const Image& image, std::size_t x, std::size_t y) {
  return 4 * (y * image.width + x);
}

std::uint8_t to_byte(float share) {
  return static_cast<std::uint8_t>(std::lround(255 * share));
}

void blend(std::uint8_t* under, const std::uint8_t* over) {
  const int over_weight = over[3] * 255;
  const int under_weight = under[3] * (255 - over[3]);
  const int total = over_weight + under_weight;
  if (total == 0) return;
  for (int c = 0; c < 3; ++c) {
    under[c] = static_cast<std::uint8_t>((over[c] * over_weight + under[c] * under_weight) / total);
  }
  under[3] = static_cast<std::uint8_t>(total / 255);
}

}  // namespace

Image filled(std::uint32_t width, std::uint32_t height, Rgba colour) {
  Image image{width, height, Bytes(std::size_t{4} * width * height)};
  for (std::size_t i = 0; i < image.rgba.size(); ++i) image.rgba[i] = colour[i % 4];
  return image;
}

void overlay(Image& picture, const Image& top, int x, int y) {
  const int rows = std::min(static_cast<int>(top.height), static_cast<int>(picture.height) - y);
  const int columns = std::min(static_cast<int>(top.width), static_cast<int>(picture.width) - x);
  for (int row = std::max(0, -y); row < rows; ++row) {
    for (int column = std::max(0, -x); column < columns; ++column) {
      blend(&picture.rgba[offset(picture, x + column, y + row)],
            &top.rgba[offset(top, column, row)]);
    }
  }
}

Image shrink(const Image& picture, std::uint32_t factor) {
  std::array<float, 256> light{};
  for (std::size_t i = 0; i < light.size(); ++i) {
    light[i] = scene::to_linear(static_cast<float>(i) / 255) / static_cast<float>(factor * factor);
  }

  Image small = filled(picture.width / factor, picture.height / factor, {0, 0, 0, 255});
  for (std::uint32_t y = 0; y < small.height; ++y) {
    for (std::uint32_t x = 0; x < small.width; ++x) {
      std::array<float, 3> sum{};
      for (std::uint32_t row = 0; row < factor; ++row) {
        const std::uint8_t* pixel = &picture.rgba[offset(picture, x * factor, y * factor + row)];
        for (std::uint32_t column = 0; column < factor; ++column, pixel += 4) {
          for (int c = 0; c < 3; ++c) sum[c] += light[pixel[c]];
        }
      }
      for (int c = 0; c < 3; ++c) {
        small.rgba[offset(small, x, y) + c] = to_byte(scene::to_srgb(sum[c]));
      }
    }
  }
  return small;
}

void flip_rows(Image& picture) {
  const auto row = [&](std::uint32_t y) { return picture.rgba.data() + offset(picture, 0, y); };
  for (std::uint32_t y = 0; y < picture.height / 2; ++y) {
    std::swap_ranges(row(y), row(y + 1), row(picture.height - 1 - y));
  }
}

Result<> write_png(const std::filesystem::path& path, const Image& picture) {
  REPNET_TRY(const Bytes png, encode_png(picture));
  return write_file(path, png);
}

}  // namespace repnet::ig
