#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "repnet/blob.hpp"

namespace repnet {

class InputFile;

/// A blob that is either in memory, or left in a file so that its size costs no memory. The file is
/// held open, so it may be removed or replaced, but it must not be written to. Cheap to copy, and
/// safe from any thread.
class BlobHandle {
 public:
  /// Up to this size, a blob that is about to be used is brought into memory.
  static constexpr std::uint64_t largest_to_load = 1 << 20;

  BlobHandle(const Blob& blob)  // NOLINT(google-explicit-constructor)
      : blob_{blob}, size_{blob.size()}, digest_{blob.digest()} {}

  /// Reads these bytes of the file a piece at a time, to find their digest.
  static Result<BlobHandle> in_file(std::shared_ptr<const InputFile> file, std::uint64_t offset,
                                    std::uint64_t size);
  /// The same for a whole file, which is loaded if it is small.
  static Result<BlobHandle> open(const std::filesystem::path& path);

  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  [[nodiscard]] const Digest& digest() const noexcept { return digest_; }

  /// Views the blob or `scratch`. The bytes are not checked again. @pre They are within the blob.
  Result<ByteView> read(std::uint64_t offset, std::size_t size, Bytes& scratch) const;

  // These three fail with Errc::digest_mismatch if the file has changed.

  Result<Blob> load() const;
  /// Hands over all the bytes in order. They are proved only once this has succeeded.
  Result<> for_each_piece(const std::function<Result<>(ByteView)>& take) const;
  /// Itself, loaded if it is small.
  Result<BlobHandle> checked() const;

 private:
  BlobHandle(std::shared_ptr<const InputFile> file, std::uint64_t offset, std::uint64_t size)
      : file_{std::move(file)}, offset_{offset}, size_{size} {}

  Result<Digest> digest_by_pieces(const std::function<Result<>(ByteView)>& take) const;
  [[nodiscard]] Error changed() const;

  std::optional<Blob> blob_;
  std::shared_ptr<const InputFile> file_;
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
  Digest digest_;
};

}  // namespace repnet
