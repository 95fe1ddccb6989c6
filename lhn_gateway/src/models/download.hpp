#pragma once

#include <map>

#include "link/packet.hpp"

namespace repnet::gateway {

/// One first picture or blob, as far as its chunks have come.
class Download {
 public:
  /// A picture's size is 0 until its first chunk tells it.
  Download(Ticket ticket, std::size_t size) : ticket_{ticket}, size_{size} {}

  /// Starts from what an earlier run had saved.
  void resume(Bytes saved);

  /// False if the chunk does not fit what is known, or makes it larger than `max_bytes`.
  [[nodiscard]] bool add(const Chunk& chunk, std::size_t max_bytes);

  [[nodiscard]] Want want(const ObjectRef& object) const;
  [[nodiscard]] bool is_whole() const noexcept { return size_ > 0 && front_.size() == size_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  /// All that has come with no gap before it.
  [[nodiscard]] ByteView front() const noexcept { return front_; }
  [[nodiscard]] Bytes take() noexcept { return std::move(front_); }

 private:
  [[nodiscard]] std::uint32_t first_missing() const noexcept;

  Ticket ticket_;
  std::size_t size_;
  Bytes front_;
  std::map<std::uint32_t, Bytes> beyond_gap_;
};

}  // namespace repnet::gateway
