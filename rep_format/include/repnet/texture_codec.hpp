#pragma once

#include "repnet/error.hpp"
#include "repnet/image.hpp"
#include "repnet/limits.hpp"

namespace repnet {

struct TextureQuality {
  bool lossless = false;
  double min_psnr_db = 35;  ///< Otherwise the smallest encoding that is at least this faithful.
};

/// A texture blob, which is a WebP image. Fails if a side is 0 or over 16,383 pixels.
Result<Bytes> encode_texture(const Image& image, const TextureQuality& quality = {});

/// Safe on any bytes.
Result<Image> decode_texture(ByteView blob, const Limits& limits = {});

/// The bytes that decode_texture() would give, from the blob's header alone.
Result<std::uint64_t> decoded_size_of_texture(ByteView blob, const Limits& limits = {});

/// Whether decode_texture() would succeed. It keeps no pixels.
Result<> check_texture(ByteView blob, const Limits& limits = {});

/// For files that other programs open.
Result<Bytes> encode_png(const Image& image);

}  // namespace repnet
