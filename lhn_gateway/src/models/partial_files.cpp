#include "models/partial_files.hpp"

#include <fstream>

#include "repnet/files.hpp"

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

Bytes PartialFiles::read(const Digest& digest, std::size_t max_bytes) const {
  Result<Bytes> saved = read_file(folder_ / digest.hex(), max_bytes);
  return saved ? *std::move(saved) : Bytes{};
}

void PartialFiles::write(const Digest& digest, std::size_t offset, ByteView bytes) const {
  const fs::path path = folder_ / digest.hex();
  // After a failed write there would be a hole.
  std::error_code absent;
  if (offset > 0 && (fs::file_size(path, absent) < offset || absent)) return;
  std::ofstream file{path, std::ios::binary | (offset > 0 ? std::ios::in : std::ios::trunc)};
  file.seekp(static_cast<std::streamoff>(offset)) << as_text(bytes);
}

void PartialFiles::remove(const Digest& digest) const {
  std::error_code absent;
  fs::remove(folder_ / digest.hex(), absent);
}

}  // namespace repnet::gateway
