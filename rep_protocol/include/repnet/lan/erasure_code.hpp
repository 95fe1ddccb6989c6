#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "repnet/bytes.hpp"

namespace repnet::lan {

/// How an object is cut into blocks of equal symbols. It follows from the size alone.
class Layout {
 public:
  static constexpr std::size_t max_symbol_bytes = 1432;  ///< With all headers, within 1,500.
  static constexpr std::size_t max_block_symbols = 128;
  /// Source symbols and parity together: all that GF(256) allows.
  static constexpr std::size_t distinct_symbols = 256;

  /// @pre `size` is not 0.
  explicit Layout(std::size_t size) noexcept;

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t symbol_bytes() const noexcept { return symbol_bytes_; }
  [[nodiscard]] std::size_t blocks() const noexcept { return blocks_; }
  /// How many distinct symbols it takes to rebuild the block.
  [[nodiscard]] std::size_t symbols_in(std::size_t block) const noexcept;
  /// Where the block starts in the object, in bytes.
  [[nodiscard]] std::size_t offset_of(std::size_t block) const noexcept;

 private:
  std::size_t size_;
  std::size_t symbols_;
  std::size_t symbol_bytes_;
  std::size_t blocks_;
};

/// Symbol `index` of a block, in a systematic Reed-Solomon code with a Cauchy matrix: the first
/// symbols are the object's own bytes, and the rest are parity. The result views `object` or
/// `scratch`.
[[nodiscard]] ByteView make_symbol(ByteView object, std::size_t block, std::uint8_t index,
                                   Bytes& scratch);

/// Rebuilds one block from any `needed` distinct symbols. Its memory grows as they arrive.
class BlockDecoder {
 public:
  explicit BlockDecoder(std::size_t needed) noexcept : needed_{needed} {}

  /// False if the symbol adds nothing.
  /// @pre All symbols are of one size.
  bool add(std::uint8_t index, ByteView symbol);

  [[nodiscard]] std::size_t missing() const noexcept { return needed_ - indices_.size(); }

  /// The source symbols, end to end.
  /// @pre None is missing.
  [[nodiscard]] ByteView bytes() const noexcept { return rows_; }

 private:
  void solve();

  std::size_t needed_;
  std::bitset<Layout::distinct_symbols> seen_;
  std::vector<std::uint8_t> indices_;  ///< Of the rows, in their order.
  Bytes rows_;
};

}  // namespace repnet::lan
