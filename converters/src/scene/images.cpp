#include "scene/images.hpp"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <osg/Texture>
#include <osgDB/Registry>
#include <sstream>

#include "repnet/byte_io.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"
#include "scene/block_formats.hpp"
#include "scene/dds.hpp"

namespace repnet::convert {
namespace {

using namespace std::string_view_literals;

Error undecodable(std::string_view reason) {
  return {.code = Errc::malformed,
          .cause = fmt::format("it cannot be decoded ({})", reason),
          .remedy = "save it again as PNG"};
}

Result<> check_size(std::uint32_t width, std::uint32_t height, const Limits& limits) {
  const std::uint64_t pixels = std::min(std::uint64_t{width} * height, UINT64_MAX / 4);
  return limits.check(&Limits::decoded_bytes, 4 * pixels, "its decoded size");
}

Result<Image> blank(int width, int height, const Limits& limits) {
  if (width <= 0 || height <= 0) return undecodable("it has no pixels");
  REPNET_CHECK(check_size(width, height, limits));
  return Image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
               Bytes(4ULL * width * height)};
}

/// OpenSceneGraph's readers take the memory that a header asks for, so look at it first.
Result<> check_sgi_size(ByteView file, const Limits& limits) {
  ByteReader header{file};
  header.skip(6);
  const auto width = header.read<std::uint16_t>();
  return check_size(width, header.read<std::uint16_t>(), limits);
}

/// stb_image takes the very largest for no image at all.
Result<> check_png_size(ByteView file, const Limits& limits) {
  ByteReader header{file};
  header.skip(16);
  const auto width = header.read<std::uint32_t>();
  return check_size(width, header.read<std::uint32_t>(), limits);
}

Result<> check_dds_size(ByteView file, const Limits& limits) {
  ByteReader header{file};
  header.skip(12);
  const std::uint32_t height = __builtin_bswap32(header.read<std::uint32_t>());
  return check_size(__builtin_bswap32(header.read<std::uint32_t>()), height, limits);
}

std::optional<BlockFormat> block_format_of(GLenum format) {
  switch (format) {
    case GL_COMPRESSED_RGB_S3TC_DXT1_EXT:
    case GL_COMPRESSED_RGBA_S3TC_DXT1_EXT:
      return BlockFormat::bc1;
    case GL_COMPRESSED_RGBA_S3TC_DXT3_EXT:
      return BlockFormat::bc2;
    case GL_COMPRESSED_RGBA_S3TC_DXT5_EXT:
      return BlockFormat::bc3;
    case GL_COMPRESSED_RED_RGTC1_EXT:
      return BlockFormat::bc4;
    case GL_COMPRESSED_RED_GREEN_RGTC2_EXT:
      return BlockFormat::bc5;
    default:
      return std::nullopt;
  }
}

/// OpenSceneGraph's reader takes a truncated SGI file for a whole one.
bool is_whole_sgi(ByteView file) {
  constexpr std::size_t header_bytes = 512;
  ByteReader header{file};
  header.skip(2);
  const bool run_length = header.read<std::uint8_t>() != 0;
  const std::uint64_t sample_bytes = header.read<std::uint8_t>();
  header.skip(2);
  const std::uint64_t width = header.read<std::uint16_t>();
  const std::uint64_t height = header.read<std::uint16_t>();
  const std::uint64_t rows = height * header.read<std::uint16_t>();
  if (!run_length) return file.size() >= header_bytes + width * rows * sample_bytes;
  if (file.size() < header_bytes + 8 * rows) return false;
  ByteReader starts{file.subspan(header_bytes)};
  ByteReader lengths{file.subspan(header_bytes + 4 * rows)};
  for (std::uint64_t row = 0; row < rows; ++row) {
    const std::uint64_t start = starts.read<std::uint32_t>();
    if (start + lengths.read<std::uint32_t>() > file.size()) return false;
  }
  return true;
}

Result<Image> decode_with_osg(ByteView file, const std::string& extension, const Limits& limits) {
  const auto* plugin = osgDB::Registry::instance()->getReaderWriterForExtension(extension);
  if (plugin == nullptr) return undecodable("OpenSceneGraph lacks its plug-in");
  std::istringstream stream{std::string{as_text(file)}};
  const osg::ref_ptr<osg::Image> image = plugin->readImage(stream).takeImage();
  if (!image || image->data() == nullptr) return undecodable("damaged, or a rare variant");
  return to_image(*image, limits);
}

/// stb_image pads a truncated TGA or BMP file with zeros, so count what it asks for past the end.
struct StbInput {
  ByteView rest;
  int reads_past_end = 0;

  static int read(void* self, char* out, int size) {
    auto& input = *static_cast<StbInput*>(self);
    const std::size_t count = std::min<std::size_t>(size, input.rest.size());
    if (count == 0) ++input.reads_past_end;
    std::copy_n(input.rest.begin(), count, out);
    skip(self, static_cast<int>(count));
    return static_cast<int>(count);
  }
  static void skip(void* self, int count) {
    ByteView& rest = static_cast<StbInput*>(self)->rest;
    rest = rest.subspan(std::min<std::size_t>(count, rest.size()));
  }
  static int at_end(void* self) { return static_cast<StbInput*>(self)->rest.empty() ? 1 : 0; }
};

Result<Image> decode_with_stb(ByteView file, const Limits& limits) {
  constexpr stbi_io_callbacks callbacks{StbInput::read, StbInput::skip, StbInput::at_end};
  int width = 0;
  int height = 0;
  int channels = 0;
  const auto size = static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
  if (stbi_info_from_memory(file.data(), size, &width, &height, &channels) == 0) {
    return undecodable("not a known kind of image");
  }
  REPNET_TRY(Image image, blank(width, std::abs(height), limits));
  StbInput input{file};
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels{
      stbi_load_from_callbacks(&callbacks, &input, &width, &height, &channels, 4), stbi_image_free};
  if (!pixels || 4ULL * width * height != image.rgba.size()) return undecodable("damaged");
  if (input.reads_past_end > 0 && file.size() > 128) return undecodable("truncated");
  std::copy_n(pixels.get(), image.rgba.size(), image.rgba.begin());
  return image;
}

}  // namespace

bool is_dds(ByteView file) {
  return as_text(file).starts_with("DDS ");
}

Result<Image> decode_image(ByteView file, const Limits& limits) {
  const std::string_view start = as_text(file);
  if (start.starts_with("\x01\xDA")) {
    REPNET_CHECK(check_sgi_size(file, limits));
    return is_whole_sgi(file) ? decode_with_osg(file, "rgb", limits) : undecodable("truncated");
  }
  if (is_dds(file)) {
    REPNET_CHECK(check_dds_size(file, limits));
    if (is_modern_dds(file)) return decode_modern_dds(file);
    REPNET_TRY(Image image, decode_with_osg(file, "dds", limits));
    return flipped(std::move(image));  // The plug-in leaves the top row at t = 0.
  }
  if (start.starts_with("II*\0"sv) || start.starts_with("MM\0*"sv)) {
    return decode_with_osg(file, "tiff", limits);
  }
  // A source image is no blob, and the caller scales down one that is over texture_side.
  if (start.starts_with("RIFF")) {
    return decode_texture(file, {.blob_bytes = file.size(), .decoded_bytes = limits.decoded_bytes});
  }
  if (start.starts_with("\xABKTX")) {
    return Error{.code = Errc::unsupported,
                 .cause = "it is a KTX image, which repnet does not read",
                 .remedy = "save it again as PNG"};
  }
  if (start.starts_with("\x89PNG")) REPNET_CHECK(check_png_size(file, limits));
  return decode_with_stb(file, limits);
}

Result<Image> to_image(const osg::Image& source, const Limits& limits) {
  REPNET_TRY(Image image, blank(source.s(), source.t(), limits));
  const GLenum format = source.getPixelFormat();
  if (const std::optional<BlockFormat> blocks = block_format_of(format)) {
    if (!decode_blocks({source.data(), source.getTotalSizeInBytes()}, *blocks, image)) {
      return undecodable("truncated");
    }
    if (format == GL_COMPRESSED_RGB_S3TC_DXT1_EXT) {
      for (std::size_t i = 3; i < image.rgba.size(); i += 4) image.rgba[i] = 255;
    }
    return flipped(std::move(image));
  }
  const GLenum type = source.getDataType();
  if (source.isCompressed() || type < GL_BYTE || type > GL_FLOAT) {
    return undecodable(fmt::format("OpenGL format {:#x}, type {:#x}", format, type));
  }
  auto out = image.rgba.begin();
  for (std::uint32_t row = image.height; row-- > 0;) {
    for (std::uint32_t column = 0; column < image.width; ++column) {
      const osg::Vec4 colour = source.getColor(column, row);
      for (int c = 0; c < 4; ++c) {
        *out++ = static_cast<std::uint8_t>(std::lround(std::clamp(colour[c], 0.0F, 1.0F) * 255));
      }
    }
  }
  return image;
}

Image flipped(Image image) {
  const std::size_t stride = 4UL * image.width;
  for (std::size_t top = 0; top < image.height / 2; ++top) {
    std::uint8_t* const row = &image.rgba[top * stride];
    std::swap_ranges(row, row + stride, &image.rgba[(image.height - 1 - top) * stride]);
  }
  return image;
}

Image resized(const Image& image, std::uint32_t width, std::uint32_t height) {
  Image result{width, height, Bytes(4UL * width * height)};
  if (stbir_resize_uint8_srgb(image.rgba.data(), static_cast<int>(image.width),
                              static_cast<int>(image.height), 0, result.rgba.data(),
                              static_cast<int>(width), static_cast<int>(height), 0, 4, 3, 0) == 0) {
    throw std::bad_alloc{};
  }
  return result;
}

Image fitted(const Image& image, std::uint32_t side) {
  const std::uint64_t longest = std::max(image.width, image.height);
  if (longest <= side) return image;
  const auto scaled = [&](std::uint64_t length) {
    return static_cast<std::uint32_t>(std::max<std::uint64_t>(1, length * side / longest));
  };
  return resized(image, scaled(image.width), scaled(image.height));
}

}  // namespace repnet::convert
