#include "repnet/blob_handle.hpp"

#include <openssl/evp.h>

#include "repnet/detail/file_system.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

Result<> ignore_piece(ByteView /*piece*/) {
  return {};
}

}  // namespace

Result<BlobHandle> BlobHandle::in_file(std::shared_ptr<const InputFile> file, std::uint64_t offset,
                                       std::uint64_t size) {
  BlobHandle handle{std::move(file), offset, size};
  REPNET_TRY(handle.digest_, handle.digest_by_pieces(ignore_piece));
  return handle;
}

Result<BlobHandle> BlobHandle::open(const std::filesystem::path& path) {
  REPNET_TRY(InputFile file, InputFile::open(path));
  const std::uint64_t size = file.size();
  if (size > largest_to_load) return in_file(std::make_shared<InputFile>(std::move(file)), 0, size);
  Bytes bytes(size);
  REPNET_CHECK(file.read(bytes));
  return BlobHandle{Blob{std::move(bytes)}};
}

Result<ByteView> BlobHandle::read(std::uint64_t offset, std::size_t size, Bytes& scratch) const {
  if (blob_) return blob_->bytes().subspan(offset, size);
  scratch.resize(size);
  REPNET_CHECK(file_->read_at(offset_ + offset, scratch));
  return ByteView{scratch};
}

Result<Blob> BlobHandle::load() const {
  if (blob_) return *blob_;
  Bytes bytes;
  REPNET_CHECK(read(0, size_, bytes));
  Blob blob{std::move(bytes)};
  if (blob.digest() != digest_) return changed();
  return blob;
}

Result<> BlobHandle::for_each_piece(const std::function<Result<>(ByteView)>& take) const {
  if (blob_) return take(blob_->bytes());
  REPNET_TRY(const Digest actual, digest_by_pieces(take));
  if (actual != digest_) return changed();
  return {};
}

Result<BlobHandle> BlobHandle::checked() const {
  if (size_ <= largest_to_load) {
    REPNET_TRY(const Blob blob, load());
    return BlobHandle{blob};
  }
  REPNET_CHECK(for_each_piece(ignore_piece));
  return *this;
}

Result<Digest> BlobHandle::digest_by_pieces(const std::function<Result<>(ByteView)>& take) const {
  constexpr std::uint64_t piece_bytes = 64 << 10;
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  if (!hash || EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr) != 1) throw std::bad_alloc{};
  Bytes scratch;
  for (std::uint64_t offset = 0; offset < size_; offset += piece_bytes) {
    REPNET_TRY(const ByteView piece, read(offset, std::min(piece_bytes, size_ - offset), scratch));
    EVP_DigestUpdate(hash.get(), piece.data(), piece.size());
    REPNET_CHECK(take(piece));
  }
  Digest digest;
  EVP_DigestFinal_ex(hash.get(), digest.bytes.data(), nullptr);
  return digest;
}

Error BlobHandle::changed() const {
  return {Errc::digest_mismatch, to_text(file_->path()),
          "it has been written to while it was in use",
          "write the new file under another name, and then rename it"};
}

}  // namespace repnet
