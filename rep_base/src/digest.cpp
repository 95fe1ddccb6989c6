#include "repnet/digest.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>
#include <xxhash.h>

#include "repnet/blob.hpp"
#include "repnet/byte_io.hpp"

namespace repnet {
namespace {
constexpr std::string_view algorithm_prefix = "sha256:";
}

Digest Digest::of(ByteView content) {
  Digest digest;
  SHA256(content.data(), content.size(), digest.bytes.data());
  return digest;
}

std::optional<Digest> Digest::parse(std::string_view text) noexcept {
  Digest digest;
  if (!text.starts_with(algorithm_prefix) ||
      !from_hex(text.substr(algorithm_prefix.size()), digest.bytes)) {
    return std::nullopt;
  }
  return digest;
}

Checksum Checksum::of(const Digest& description) noexcept {
  return {XXH3_64bits(description.bytes.data(), description.bytes.size())};
}

std::optional<Checksum> Checksum::parse(std::string_view text) noexcept {
  std::array<std::uint8_t, sizeof(std::uint64_t)> bytes{};
  if (!from_hex(text, bytes)) return std::nullopt;
  return Checksum{ByteReader{bytes}.read<std::uint64_t>()};
}

std::string to_string(const Digest& digest) {
  return std::string{algorithm_prefix} + digest.hex();
}

std::string to_string(Checksum checksum) {
  return fmt::format("{:016x}", checksum.value);
}

Result<Blob> Blob::verified(Bytes bytes, const Digest& expected) {
  Blob blob{std::move(bytes)};
  if (blob.digest() == expected) return blob;
  return mismatch(expected);
}

Error Blob::mismatch(const Digest& expected) {
  return Error{
      .code = Errc::digest_mismatch,
      .cause = fmt::format("blob {} does not match its digest, so it was damaged or altered",
                           expected.hex().substr(0, 12)),
      .remedy = "get a fresh copy from its publisher"};
}

}  // namespace repnet
