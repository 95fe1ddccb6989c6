#include "link/uploads.hpp"

#include <algorithm>

namespace repnet::gateway {

Deliveries Uploads::on_wants(const Wants& wants) {
  Deliveries deliveries;
  std::vector<Upload> wanted;
  for (const Want& want : wants.items) {
    const auto known = std::ranges::find_if(uploads_, [&](const Upload& upload) {
      return upload.want.ticket == want.ticket && upload.want.object == want.object;
    });
    Upload& upload = wanted.emplace_back();
    if (known != uploads_.end()) std::swap(upload, *known);
    upload.want = want;
    upload.next_index = want.first_missing;
    std::erase_if(upload.serials, [&](const auto& chunk) {
      const auto [index, serial] = chunk;
      if (is_after(serial, wants.heard_serial)) return false;
      const bool has_arrived =
          index < want.first_missing || want.held.contains(BlobIndex{index - want.first_missing});
      ++(has_arrived ? deliveries.arrived : deliveries.lost);
      return true;
    });
  }
  // What is no longer wanted has as a rule arrived.
  for (const Upload& finished : uploads_) deliveries.arrived += finished.serials.size();
  uploads_ = std::move(wanted);
  return deliveries;
}

std::optional<Chunk> Uploads::next(std::uint32_t serial) {
  for (Upload& upload : uploads_) {
    if (!upload.content) continue;
    const std::size_t size = upload.content->size();
    for (std::uint32_t& index = upload.next_index;; ++index) {
      const std::uint32_t ahead = index - upload.want.first_missing;
      const std::size_t start = index * Chunk::max_bytes;
      const std::size_t end = std::min(start + Chunk::max_bytes, size);
      if (start >= size || end > upload.content->available() || ahead >= Want::window) break;
      if (upload.want.held.contains(BlobIndex{ahead})) continue;
      if (!upload.serials.emplace(index, serial).second) continue;
      const Result<ByteView> bytes = upload.content->read(start, end - start, scratch_);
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

bool Uploads::awaits_content() const {
  return !std::ranges::all_of(uploads_, &Upload::is_loaded);
}

}  // namespace repnet::gateway
