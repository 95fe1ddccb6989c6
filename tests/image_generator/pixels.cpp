#include "image_generator/pixels.hpp"

#include <png.h>

#include <algorithm>
#include <stdexcept>

namespace repnet::test {
namespace {

bool has_hue(ByteView rgba, Hue hue) {
  const int brightest = std::ranges::max(rgba.first(3));
  // Sky and ground are pale too, but never this bright.
  if (hue == Hue::white) {
    return std::ranges::min(rgba.first(3)) > 228;
  }
  for (int channel = 0; channel < 3; ++channel) {
    const bool should_be_bright = (static_cast<int>(hue) & (4 >> channel)) != 0;
    const int percent = 100 * rgba[channel] / std::max(brightest, 1);
    if (should_be_bright ? percent < 80 : percent > 45) return false;
  }
  return brightest > 60;
}

}  // namespace

Patch find(const Image& picture, Hue hue) {
  Patch patch;
  for (std::uint32_t y = 0; y < picture.height; ++y) {
    for (std::uint32_t x = 0; x < picture.width; ++x) {
      if (!has_hue(pixel(picture, x, y), hue)) continue;
      const auto count = static_cast<double>(++patch.pixels);
      patch.x += (x - patch.x) / count;
      patch.y += (y - patch.y) / count;
    }
  }
  return patch;
}

ByteView pixel(const Image& picture, std::uint32_t x, std::uint32_t y) {
  return ByteView{picture.rgba}.subspan(std::size_t{4} * (y * picture.width + x), 4);
}

Image read_png(const std::filesystem::path& path) {
  png_image png{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&png, path.c_str()) != 0) {
    png.format = PNG_FORMAT_RGBA;
    Image picture{png.width, png.height, Bytes(std::size_t{4} * png.width * png.height)};
    if (png_image_finish_read(&png, nullptr, picture.rgba.data(), 0, nullptr) != 0) return picture;
  }
  throw std::runtime_error{path.string() + ": " + png.message};
}

}  // namespace repnet::test
