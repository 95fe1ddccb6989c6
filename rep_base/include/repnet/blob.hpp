#pragma once

#include <memory>

#include "repnet/bytes.hpp"
#include "repnet/digest.hpp"
#include "repnet/error.hpp"

namespace repnet {

/// Immutable bytes with their digest. The digest is always computed, never taken on trust, so
/// holding a Blob proves that the two match. Copies share the bytes, across threads too.
class Blob {
 public:
  explicit Blob(Bytes bytes)
      : bytes_{std::make_shared<const Bytes>(std::move(bytes))}, digest_{Digest::of(*bytes_)} {}

  /// Fails unless `bytes` has the digest `expected`.
  static Result<Blob> verified(Bytes bytes, const Digest& expected);
  /// The error of verified().
  [[nodiscard]] static Error mismatch(const Digest& expected);

  [[nodiscard]] ByteView bytes() const noexcept { return *bytes_; }
  [[nodiscard]] std::size_t size() const noexcept { return bytes_->size(); }
  [[nodiscard]] const Digest& digest() const noexcept { return digest_; }

 private:
  std::shared_ptr<const Bytes> bytes_;
  Digest digest_;
};

}  // namespace repnet
