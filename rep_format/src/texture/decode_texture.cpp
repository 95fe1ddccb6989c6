#include <webp/decode.h>

#include <algorithm>
#include <bit>

#include "repnet/byte_io.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

/// libwebp also takes a bare bitstream, and one with bytes after it.
bool is_whole_riff(ByteView blob) {
  ByteReader reader{blob};
  return as_text(reader.take(4)) == "RIFF" &&
         std::bit_cast<std::uint32_t>(reader.array<4>()) + std::size_t{8} == blob.size();
}

Error malformed_texture() {
  return {.code = Errc::malformed,
          .cause = "a texture blob is not one whole, still WebP image",
          .remedy = "pack the model again"};
}

/// Scales the blob's pixels to this size.
Result<Image> read_pixels(ByteView blob, std::uint32_t width, std::uint32_t height) {
  WebPDecoderConfig config;
  if (WebPInitDecoderConfig(&config) == 0 ||
      WebPGetFeatures(blob.data(), blob.size(), &config.input) != VP8_STATUS_OK) {
    return malformed_texture();
  }
  Image image{width, height, Bytes(std::size_t{4} * width * height)};
  WebPDecoderOptions& options = config.options;
  options.scaled_width = static_cast<int>(image.width);
  options.scaled_height = static_cast<int>(image.height);
  options.use_scaling = static_cast<int>(options.scaled_width != config.input.width ||
                                         options.scaled_height != config.input.height);
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {image.rgba.data(), options.scaled_width * 4, image.rgba.size()};
  const VP8StatusCode status = WebPDecode(blob.data(), blob.size(), &config);
  if (status == VP8_STATUS_OUT_OF_MEMORY) {
    // Newer versions say this of some damaged streams too. If it is true, this throws.
    constexpr std::size_t table_bytes = 16 << 20;
    ::operator delete(
        ::operator new(table_bytes + 5ULL * config.input.width * config.input.height));
  }
  if (status != VP8_STATUS_OK) return malformed_texture();
  return image;
}

}  // namespace

Result<TextureHeader> read_texture_header(ByteView blob, const Limits& limits) {
  constexpr int lossless_format = 2;
  REPNET_CHECK(limits.check(&Limits::blob_bytes, blob.size(), "the size of a texture blob"));
  WebPBitstreamFeatures features{};
  if (!is_whole_riff(blob) ||
      WebPGetFeatures(blob.data(), blob.size(), &features) != VP8_STATUS_OK ||
      features.has_animation != 0) {
    return malformed_texture();
  }
  const TextureHeader header{.width = static_cast<std::uint32_t>(features.width),
                             .height = static_cast<std::uint32_t>(features.height),
                             .is_lossless = features.format == lossless_format,
                             .has_alpha = features.has_alpha != 0};
  REPNET_CHECK(limits.check(&Limits::texture_side, std::max(header.width, header.height),
                            "the side of a texture"));
  REPNET_CHECK(
      limits.check(&Limits::decoded_bytes, header.rgba_bytes(), "the size of a decoded texture"));
  return header;
}

Result<Image> decode_texture(ByteView blob, const Limits& limits) {
  return decode_texture(blob, 0, Texels::colours, limits);
}

Result<Image> decode_texture(ByteView blob, int halvings, Texels texels, const Limits& limits) {
  REPNET_TRY(const TextureHeader header, read_texture_header(blob, limits));
  halvings = std::clamp(halvings, 0, 16);
  if (halvings == 0 || !header.has_alpha) {
    return read_pixels(blob, std::max(header.width >> halvings, 1U),
                       std::max(header.height >> halvings, 1U));
  }
  // libwebp's own scaling would blacken clear pixels, whose colour an opaque material shows.
  REPNET_TRY(const Image whole, read_pixels(blob, header.width, header.height));
  return reduce_image(whole, halvings, texels);
}

Result<std::uint64_t> decoded_size_of_texture(ByteView blob, const Limits& limits) {
  REPNET_TRY(const TextureHeader header, read_texture_header(blob, limits));
  return header.rgba_bytes();
}

Result<> check_texture(ByteView blob, const Limits& limits) {
  constexpr std::uint32_t max_side = 256;
  REPNET_TRY(const TextureHeader header, read_texture_header(blob, limits));
  REPNET_CHECK(
      read_pixels(blob, std::min(header.width, max_side), std::min(header.height, max_side)));
  return {};
}

}  // namespace repnet
