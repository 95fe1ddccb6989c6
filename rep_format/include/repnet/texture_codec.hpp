#pragma once

#include "repnet/error.hpp"
#include "repnet/gpu_texture.hpp"
#include "repnet/limits.hpp"

namespace repnet {

struct TextureQuality {
  bool lossless = false;
  double min_psnr_db = 35;  ///< Otherwise the smallest encoding that is at least this faithful.
  /// Lossy WebP halves the resolution of colour, so past its quality 85 a fine normal map gains
  /// little and costs several times the bytes. Quality 85 will do if it is within this of the
  /// figure.
  double allowance_db = 0;
};

struct TextureHeader {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool is_lossless = false;
  bool has_alpha = false;

  [[nodiscard]] std::uint64_t rgba_bytes() const noexcept { return 4ULL * width * height; }
};

/// A texture blob, which is a WebP image. Fails if a side is 0 or over 16,383 pixels.
Result<Bytes> encode_texture(const Image& image, const TextureQuality& quality = {});

/// Safe on any bytes.
Result<Image> decode_texture(ByteView blob, const Limits& limits = {});

/// The same with each side halved so many times. Unless it is lossless or has alpha, the whole
/// image is never in memory.
Result<Image> decode_texture(ByteView blob, int halvings, Texels texels, const Limits& limits = {});

Result<TextureHeader> read_texture_header(ByteView blob, const Limits& limits = {});

/// The bytes that decode_texture() would give, from the blob's header alone.
Result<std::uint64_t> decoded_size_of_texture(ByteView blob, const Limits& limits = {});

/// Whether decode_texture() would succeed. It keeps no pixels.
Result<> check_texture(ByteView blob, const Limits& limits = {});

/// For files that other programs open.
Result<Bytes> encode_png(const Image& image);

}  // namespace repnet
