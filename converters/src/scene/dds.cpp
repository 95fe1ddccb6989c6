#include "scene/dds.hpp"

#include <fmt/format.h>

#include <optional>

#include "scene/block_formats.hpp"
#include "scene/little_endian.hpp"

namespace repnet::convert {
namespace {

constexpr std::size_t dds_header_bytes = 128;
constexpr std::size_t dx10_header_bytes = 20;

std::uint32_t dds_field(ByteView file, std::size_t offset) {
  ByteReader reader{file};
  reader.skip(offset);
  return read_little<std::uint32_t>(reader);
}

std::string_view dds_four_cc(ByteView file) {
  constexpr std::uint32_t has_four_cc = 4;
  if (file.size() < dds_header_bytes || (dds_field(file, 80) & has_four_cc) == 0) return "";
  return as_text(file).substr(84, 4);
}

/// Its number in DXGI_FORMAT, where the typeless, linear and sRGB forms of a format are neighbours.
std::optional<std::uint32_t> dxgi_format(ByteView file) {
  const std::string_view code = dds_four_cc(file);
  if (code == "DX10") return dds_field(file, dds_header_bytes);
  if (code == "ATI1" || code == "BC4U") return 80;
  if (code == "BC4S") return 81;
  if (code == "ATI2" || code == "BC5U") return 83;
  if (code == "BC5S") return 84;
  return std::nullopt;
}

std::optional<BlockFormat> dxgi_blocks(std::uint32_t format) {
  using enum BlockFormat;
  constexpr std::array from_70{bc1, bc1, bc1, bc2,        bc2, bc2, bc3,       bc3,
                               bc3, bc4, bc4, bc4_signed, bc5, bc5, bc5_signed};
  if (format >= 70 && format - 70 < from_70.size()) return from_70.at(format - 70);
  return format >= 97 && format <= 99 ? std::optional{bc7} : std::nullopt;
}

/// What each byte of a pixel holds, with "l" for grey and "x" for nothing. Empty if not known.
std::string_view dxgi_channels(std::uint32_t format) {
  if (format >= 27 && format <= 29) return "rgba";
  if (format == 60 || format == 61) return "l";
  if (format == 87 || format == 90 || format == 91) return "bgra";
  if (format == 88 || format == 92 || format == 93) return "bgrx";
  return "";
}

bool copy_dds_pixels(ByteView data, std::string_view channels, Image& image) {
  if (data.size() < image.rgba.size() / 4 * channels.size()) return false;
  for (std::size_t c = 0; c < 4; ++c) {
    const std::size_t byte =
        channels == "l" && c < 3 ? 0 : channels.find(std::string_view{"rgba"}[c]);
    for (std::size_t pixel = 0; pixel < image.rgba.size() / 4; ++pixel) {
      image.rgba[4 * pixel + c] =
          byte == std::string_view::npos ? 255 : data[pixel * channels.size() + byte];
    }
  }
  return true;
}

}  // namespace

bool is_modern_dds(ByteView file) {
  return dxgi_format(file).has_value();
}

Result<Image> decode_modern_dds(ByteView file) {
  const Error truncated{.code = Errc::malformed,
                        .cause = "it cannot be decoded (empty or truncated)",
                        .remedy = "copy it again"};
  const std::size_t start =
      dds_header_bytes + (dds_four_cc(file) == "DX10" ? dx10_header_bytes : 0);
  Image image{.width = dds_field(file, 16), .height = dds_field(file, 12)};
  if (file.size() <= start || image.width == 0 || image.height == 0) return truncated;
  const std::uint32_t format = dxgi_format(file).value_or(0);
  const std::optional<BlockFormat> blocks = dxgi_blocks(format);
  const std::string_view channels = dxgi_channels(format);
  if (!blocks && channels.empty()) {
    return Error{
        .code = Errc::unsupported,
        .cause = fmt::format("its pixels are in DXGI format {}{}, which repnet does not read",
                             format, format >= 94 && format <= 96 ? " (BC6H)" : ""),
        .remedy = "save it again as PNG, or as BC7"};
  }
  image.rgba.resize(std::size_t{4} * image.width * image.height);
  const ByteView data = file.subspan(start);
  if (blocks ? decode_blocks(data, *blocks, image) : copy_dds_pixels(data, channels, image)) {
    return image;
  }
  return truncated;
}

}  // namespace repnet::convert
