#include "repnet/detail/spool.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>

#include "repnet/try.hpp"

namespace repnet {

void Spool::open() {
  std::string name = folder_ / ".spool-XXXXXX";
  Descriptor file{::mkostemp(name.data(), O_CLOEXEC)};
  if (!file) return;
  ::unlink(name.c_str());
  descriptor_ = file.number();
  file_ = std::make_shared<const InputFile>(folder_, std::move(file), 0);
}

void Spool::append(ByteView bytes) {
  if (!file_ && refused_.empty()) open();
  while (file_ && refused_.empty() && !bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    written_ += count;
    bytes = bytes.subspan(count);
  }
  refused_.insert(refused_.end(), bytes.begin(), bytes.end());
}

Result<> Spool::read_at(std::uint64_t offset, std::span<std::uint8_t> out) const {
  const std::size_t on_disk = std::min(out.size(), written_ - std::min(written_, offset));
  if (on_disk > 0) REPNET_CHECK(file_->read_at(offset, out.first(on_disk)));
  if (on_disk == out.size()) return {};
  std::ranges::copy(ByteView{refused_}.subspan(offset + on_disk - written_, out.size() - on_disk),
                    out.subspan(on_disk).begin());
  return {};
}

Result<BlobHandle> Spool::finish() {
  if (file_ && refused_.empty()) return BlobHandle::in_file(std::move(file_), 0, written_);
  Bytes whole(written_ + refused_.size());
  REPNET_CHECK(read_at(0, whole));
  return BlobHandle{Blob{std::move(whole)}};
}

}  // namespace repnet
