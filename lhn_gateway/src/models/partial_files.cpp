#include "models/partial_files.hpp"

#include <fstream>

#include "repnet/detail/file_system.hpp"
#include "repnet/try.hpp"

namespace repnet::gateway {

namespace fs = std::filesystem;

PartialFiles::PartialFiles(const fs::path& store) : folder_{store / "partial"} {
  const auto abandoned_before = fs::file_time_type::clock::now() - std::chrono::weeks{1};
  std::error_code ignored;
  fs::create_directory(folder_, ignored);
  for (const fs::directory_entry& file : fs::directory_iterator{folder_, ignored}) {
    if (file.last_write_time(ignored) < abandoned_before) fs::remove(file, ignored);
  }
}

std::size_t PartialFiles::size_of(const Digest& digest) const {
  const Result<FileStatus> status = status_of(folder_ / digest.hex());
  return status ? status->size : 0;
}

bool PartialFiles::write(const Digest& digest, std::size_t offset, ByteView bytes) const {
  if (size_of(digest) < offset) return false;  // A write has failed, and there would be a hole.
  std::ofstream file{folder_ / digest.hex(),
                     std::ios::binary | (offset > 0 ? std::ios::in : std::ios::trunc)};
  file.seekp(static_cast<std::streamoff>(offset)) << as_text(bytes);
  file.close();
  return file.good();
}

void PartialFiles::remove(const Digest& digest) const {
  std::error_code absent;
  fs::remove(folder_ / digest.hex(), absent);
}

std::shared_ptr<const InputFile> PartialFiles::open(const Digest& digest) const {
  Result<InputFile> file = InputFile::open(folder_ / digest.hex());
  return file ? std::make_shared<const InputFile>(*std::move(file)) : nullptr;
}

Result<BlobHandle> PartialFiles::join(const Digest& digest, std::size_t offset, Bytes rest) const {
  if (offset == 0) return BlobHandle{Blob{std::move(rest)}};
  if (write(digest, offset, rest)) return BlobHandle::open(folder_ / digest.hex());
  REPNET_TRY(InputFile file, InputFile::open(folder_ / digest.hex()));
  rest.insert(rest.begin(), offset, 0);
  REPNET_CHECK(file.read(std::span{rest}.first(offset)));
  return BlobHandle{Blob{std::move(rest)}};
}

Result<BlobHandle> PartialFiles::finish(const Digest& digest, std::size_t offset,
                                        Bytes rest) const {
  Result<BlobHandle> blob = join(digest, offset, std::move(rest));
  remove(digest);
  if (blob && blob->digest() != digest) return Blob::mismatch(digest);
  return blob;
}

}  // namespace repnet::gateway
