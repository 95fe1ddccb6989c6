#include "models/download.hpp"

#include <algorithm>

namespace repnet::gateway {

void Download::resume(std::size_t saved_bytes) {
  if (saved_bytes == 0 || saved_bytes > size_) return;
  // Always leave a chunk to come, since it is a chunk's arrival that finishes a download.
  saved_ = std::min(saved_bytes, size_ - 1) / Chunk::max_bytes * Chunk::max_bytes;
}

void Download::on_saved(std::size_t bytes) {
  if (bytes <= saved_ || bytes > received()) return;
  unsaved_ = to_bytes(unsaved().last(received() - bytes));
  saved_ = bytes;
}

bool Download::add(const Chunk& chunk, std::size_t max_bytes) {
  if (size_ == 0) size_ = chunk.total_bytes;
  const std::size_t start = chunk.index * Chunk::max_bytes;
  if (chunk.total_bytes != size_ || size_ > max_bytes || start >= size_ ||
      chunk.bytes.size() != std::min(Chunk::max_bytes, size_ - start)) {
    return false;
  }
  if (chunk.index - first_missing() < Want::window) {
    beyond_gap_.try_emplace(chunk.index, to_bytes(chunk.bytes));
  }
  while (const auto next = beyond_gap_.extract(first_missing())) {
    unsaved_.insert(unsaved_.end(), next.mapped().begin(), next.mapped().end());
  }
  return true;
}

Want Download::want(const ObjectRef& object) const {
  Want want{ticket_, object, first_missing()};
  for (const auto& [index, bytes] : beyond_gap_) {
    want.held.insert(BlobIndex{index - want.first_missing});
  }
  return want;
}

std::uint32_t Download::first_missing() const noexcept {
  return static_cast<std::uint32_t>((received() + Chunk::max_bytes - 1) / Chunk::max_bytes);
}

}  // namespace repnet::gateway
