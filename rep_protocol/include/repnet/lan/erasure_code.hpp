#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <vector>

#include "repnet/detail/spool.hpp"
#include "repnet/lan/content.hpp"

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
/// `scratch`. It fails only if the object's file cannot be read.
Result<ByteView> make_symbol(const Content& object, std::size_t block, std::uint8_t index,
                             Bytes& scratch);

/// Rebuilds an object from enough distinct symbols of each block. They are kept in order of arrival
/// in the buffer that becomes the object, so memory grows as they come, and little work is left
/// when the last one does.
class ObjectDecoder {
 public:
  struct Held {
    std::uint32_t slot;  ///< Its place in the order of arrival.
    std::uint8_t index;
  };
  /// For a SpooledObject.
  struct Spill {
    Bytes symbols;
    /// The next blocks, as far as they are whole with no gap.
    std::vector<std::vector<Held>> whole_blocks;
  };

  /// @pre `size` is not 0.
  explicit ObjectDecoder(std::size_t size) noexcept : layout_{size} {}

  /// False if the symbol adds nothing.
  /// @pre The block and the symbol's size fit the layout.
  bool add(std::size_t block, std::uint8_t index, ByteView symbol);

  [[nodiscard]] const Layout& layout() const noexcept { return layout_; }
  /// How many more symbols the block needs.
  [[nodiscard]] std::size_t missing(std::size_t block) const;
  [[nodiscard]] bool is_whole() const noexcept { return filled_bytes() == padded_size(); }

  /// Puts the symbols in order, and gives up the object.
  /// @pre It is whole, and has spilled nothing.
  [[nodiscard]] Bytes take();

  /// Gives up the symbols that are in memory.
  [[nodiscard]] Spill spill();
  [[nodiscard]] std::size_t unspilled_bytes() const noexcept { return slots_.size(); }
  /// All blocks before this one have been spilled whole.
  [[nodiscard]] std::size_t spilled_blocks() const noexcept { return spilled_blocks_; }

 private:
  struct Block {
    std::bitset<Layout::distinct_symbols> seen;
    std::vector<Held> symbols;
  };

  [[nodiscard]] std::size_t padded_size() const noexcept {
    return layout_.offset_of(layout_.blocks());
  }
  [[nodiscard]] std::size_t filled_bytes() const noexcept { return spilled_bytes_ + slots_.size(); }
  [[nodiscard]] std::uint8_t* slot(std::size_t number) noexcept {
    return slots_.data() + number * layout_.symbol_bytes();
  }
  void make_room();
  /// Turns each parity symbol into one of the source symbols that were lost.
  void solve(Block& block);

  Layout layout_;
  std::map<std::size_t, Block> blocks_;
  Bytes slots_;  ///< Those that come after the spilled ones.
  std::size_t spilled_bytes_ = 0;
  std::size_t spilled_blocks_ = 0;
};

/// Puts an object together on disk, a block at a time, from all that its ObjectDecoder spills.
class SpooledObject {
 public:
  /// Touches no disk.
  SpooledObject(const std::filesystem::path& folder, const Layout& layout)
      : layout_{layout}, symbols_{folder}, ordered_{folder} {}

  void add(const ObjectDecoder::Spill& spill);
  /// The beginning of the object, as far as it is known.
  [[nodiscard]] const Spool& beginning() const noexcept { return ordered_; }
  /// @pre The decoder was whole at its last spill.
  Result<BlobHandle> finish();

 private:
  Result<> append_block(std::span<const ObjectDecoder::Held> block);

  Layout layout_;
  Spool symbols_;
  Spool ordered_;
  std::size_t blocks_done_ = 0;
  Result<> outcome_;
};

}  // namespace repnet::lan
