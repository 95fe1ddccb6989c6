#include <png.h>

#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"
#include "texture/encoder_checks.hpp"

namespace repnet {

Result<Bytes> encode_png(const Image& image) {
  REPNET_CHECK(check_image(image, PNG_USER_WIDTH_MAX));
  // Some importers take any image with an alpha channel to be translucent.
  Bytes rgb;
  rgb.reserve(image.rgba.size() / 4 * 3);
  bool opaque = true;
  for (auto pixel = image.rgba.begin(); opaque && pixel != image.rgba.end(); pixel += 4) {
    rgb.insert(rgb.end(), pixel, pixel + 3);
    opaque = pixel[3] == 255;
  }

  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = image.width,
                   .height = image.height,
                   .format = opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  Bytes png(size);
  const Bytes& pixels = opaque ? rgb : image.rgba;
  if (png_image_write_to_memory(&header, png.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    return encoder_failed("PNG");
  }
  png.resize(size);
  png.shrink_to_fit();
  return png;
}

}  // namespace repnet
