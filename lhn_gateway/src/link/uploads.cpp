#include "link/uploads.hpp"

#include <algorithm>

namespace repnet::gateway {

void Uploads::on_wants(const Wants& wants) {
  std::vector<Upload> wanted;
  for (const Want& want : wants.items) {
    const auto known = std::ranges::find_if(uploads_, [&](const Upload& upload) {
      return upload.want.ticket == want.ticket && upload.want.object == want.object;
    });
    Upload& upload = wanted.emplace_back();
    if (known != uploads_.end()) std::swap(upload, *known);
    upload.want = want;
    upload.next_index = want.first_missing;
    std::erase_if(upload.serials,
                  [&](const auto& chunk) { return !is_after(chunk.second, wants.heard_serial); });
  }
  uploads_ = std::move(wanted);
}

std::optional<Chunk> Uploads::next(std::uint32_t serial) {
  for (Upload& upload : uploads_) {
    if (!upload.content) continue;
    const std::size_t size = upload.content->size();
    for (std::uint32_t& index = upload.next_index;; ++index) {
      const std::uint32_t ahead = index - upload.want.first_missing;
      const std::size_t start = index * Chunk::max_bytes;
      if (start >= size || ahead >= Want::window) break;
      if (upload.want.held.contains(BlobIndex{ahead})) continue;
      if (!upload.serials.emplace(index, serial).second) continue;
      const Result<ByteView> bytes =
          upload.content->read(start, std::min(Chunk::max_bytes, size - start), scratch_);
      if (bytes) return Chunk{upload.want.ticket, static_cast<std::uint32_t>(size), index, *bytes};
      // It is opened again at the next Wants, which reports the fault if it lasts.
      upload.content.reset();
      break;
    }
  }
  return std::nullopt;
}

bool Uploads::has_chunks_in_flight() const {
  return std::ranges::any_of(uploads_, [](const Upload& one) { return !one.serials.empty(); });
}

}  // namespace repnet::gateway
