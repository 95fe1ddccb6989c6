#pragma once

// For what is too large for one datagram, where IP's own fragments cannot be relied on.

#include <map>
#include <optional>
#include <vector>

#include "repnet/bytes.hpp"

namespace repnet::lan {

/// The fewest pieces of nearly equal size, none over `max_bytes`. They view `whole`.
[[nodiscard]] inline std::vector<ByteView> cut_evenly(ByteView whole, std::size_t max_bytes) {
  std::vector<ByteView> pieces;
  for (std::size_t left = (whole.size() + max_bytes - 1) / max_bytes; left > 0; --left) {
    pieces.push_back(whole.first(whole.size() / left));
    whole = whole.subspan(pieces.back().size());
  }
  return pieces;
}

/// Joins pieces that come in any order. A piece that is lost is never sent again, so the oldest
/// unfinished whole makes way for a new one.
template <class Key>
class PieceJoiner {
 public:
  explicit PieceJoiner(std::size_t max_unfinished) : max_unfinished_{max_unfinished} {}

  /// Returns the whole that this piece completes.
  [[nodiscard]] std::optional<Bytes> add(const Key& key, std::uint8_t index, std::uint8_t count,
                                         ByteView piece) {
    if (index >= count) return std::nullopt;
    if (count == 1) return to_bytes(piece);
    const auto [entry, is_new] = unfinished_.try_emplace(key, Unfinished{++started_});
    if (is_new) {
      by_age_.emplace(started_, key);
      if (by_age_.size() > max_unfinished_) drop(unfinished_.find(by_age_.begin()->second));
    }
    std::map<std::uint8_t, Bytes>& pieces = entry->second.pieces;
    pieces[index] = to_bytes(piece);
    if (pieces.size() < count) return std::nullopt;
    Bytes whole;
    for (const auto& [number, bytes] : pieces)
      whole.insert(whole.end(), bytes.begin(), bytes.end());
    drop(entry);
    return whole;
  }

 private:
  struct Unfinished {
    std::uint64_t number = 0;
    std::map<std::uint8_t, Bytes> pieces;
  };

  void drop(typename std::map<Key, Unfinished>::iterator entry) {
    by_age_.erase(entry->second.number);
    unfinished_.erase(entry);
  }

  std::size_t max_unfinished_;
  std::uint64_t started_ = 0;
  std::map<Key, Unfinished> unfinished_;
  std::map<std::uint64_t, Key> by_age_;
};

}  // namespace repnet::lan
