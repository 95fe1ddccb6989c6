#include "repnet/compression.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <new>

#include "repnet/detail/option_name.hpp"

namespace repnet {

Bytes compress(ByteView bytes, int level) {
  Bytes frame(ZSTD_compressBound(bytes.size()));
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), level);
  if (ZSTD_isError(size) != 0)
    throw std::bad_alloc{};  // With room for the bound, nothing else fails.
  frame.resize(size);
  frame.shrink_to_fit();
  return frame;
}

Result<Bytes> decompress(ByteView frame, std::uint64_t max_bytes) {
  const Error damaged{.code = Errc::malformed,
                      .cause = "the data is not one whole zstd frame that states its size",
                      .remedy = "get a fresh copy from its publisher"};
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN ||
      ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size()) {
    return damaged;
  }
  if (size > max_bytes) {
    return Error{
        .code = Errc::limit_exceeded,
        .cause = fmt::format("the data unpacks to {} bytes, over the limit of {}", size, max_bytes),
        .remedy = how_to_raise("decoded_bytes")};
  }
  // Each block takes at least 4 bytes, so a short frame cannot make us allocate much.
  if (size / ZSTD_BLOCKSIZE_MAX > frame.size() / 4) return damaged;
  Bytes bytes(size);
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size)
    return damaged;
  return bytes;
}

}  // namespace repnet
