#pragma once

#include <map>

#include "link/packet.hpp"

namespace repnet::gateway {

/// One first picture or blob, as far as its chunks have come.
class Download {
 public:
  /// A picture's size is 0 until its first chunk tells it.
  Download(Ticket ticket, std::size_t size) : ticket_{ticket}, size_{size} {}

  /// Starts from the bytes that an earlier run had saved.
  void resume(std::size_t saved_bytes);
  /// Frees the memory of the object's first bytes, now that they are in a file.
  void on_saved(std::size_t bytes);

  /// False if the chunk does not fit what is known, or makes it larger than `max_bytes`.
  [[nodiscard]] bool add(const Chunk& chunk, std::size_t max_bytes);

  [[nodiscard]] Want want(const ObjectRef& object) const;
  [[nodiscard]] bool is_whole() const noexcept { return size_ > 0 && received() == size_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  /// The bytes that have come with no gap before them.
  [[nodiscard]] std::size_t received() const noexcept { return saved_ + unsaved_.size(); }
  /// The last of those, which are not yet known to be in a file.
  [[nodiscard]] ByteView unsaved() const noexcept { return unsaved_; }
  [[nodiscard]] Bytes take_unsaved() noexcept { return std::move(unsaved_); }

 private:
  [[nodiscard]] std::uint32_t first_missing() const noexcept;

  Ticket ticket_;
  std::size_t size_;
  std::size_t saved_ = 0;
  Bytes unsaved_;
  std::map<std::uint32_t, Bytes> beyond_gap_;
};

}  // namespace repnet::gateway
