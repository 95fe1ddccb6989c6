#include "repnet/detail/spool.hpp"

#include <algorithm>

#include "repnet/detail/platform/files.hpp"
#include "repnet/try.hpp"

namespace repnet {

void Spool::open() {
  Descriptor file = platform::create_temporary(folder_).value;
  if (!file) return;
  descriptor_ = file.number();
  file_ = std::make_shared<const InputFile>(folder_, std::move(file), 0);
}

void Spool::append(ByteView bytes) {
  if (!file_ && refused_.empty()) open();
  while (file_ && refused_.empty() && !bytes.empty()) {
    const std::size_t count = platform::append(descriptor_, bytes).value;
    if (count == 0) break;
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
