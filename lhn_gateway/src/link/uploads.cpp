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
    const ByteView whole = upload.content->bytes();
    for (std::uint32_t& index = upload.next_index;; ++index) {
      const std::uint32_t ahead = index - upload.want.first_missing;
      const std::size_t start = index * Chunk::max_bytes;
      if (start >= whole.size() || ahead >= Want::window) break;
      if (upload.want.held.contains(BlobIndex{ahead})) continue;
      if (!upload.serials.emplace(index, serial).second) continue;
      return Chunk{upload.want.ticket, static_cast<std::uint32_t>(whole.size()), index,
                   whole.subspan(start, std::min(Chunk::max_bytes, whole.size() - start))};
    }
  }
  return std::nullopt;
}

bool Uploads::has_chunks_in_flight() const {
  return std::ranges::any_of(uploads_, [](const Upload& one) { return !one.serials.empty(); });
}

}  // namespace repnet::gateway
