#include "repnet/lan/erasure_code.hpp"

#include <isa-l/erasure_code.h>

#include <algorithm>
#include <functional>

#include "repnet/byte_io.hpp"

namespace repnet::lan {
namespace {

std::size_t divide_up(std::size_t amount, std::size_t divisor) {
  return (amount + divisor - 1) / divisor;
}

/// What source symbol `source` is multiplied by in parity symbol `parity`. Every square piece of
/// this Cauchy matrix can be inverted, which is why any symbols will do.
std::uint8_t coefficient(std::size_t parity, std::size_t source) {
  return gf_inv(static_cast<std::uint8_t>(parity ^ source));
}

/// outputs = matrix x inputs, over rows of `length` bytes.
void multiply(Bytes& matrix, std::vector<std::uint8_t*>& inputs,
              std::vector<std::uint8_t*>& outputs, std::size_t length) {
  constexpr std::size_t table_bytes = 32;  // ISA-L's, for each coefficient.
  const auto columns = static_cast<int>(inputs.size());
  const auto rows = static_cast<int>(outputs.size());
  Bytes tables(table_bytes * matrix.size());
  ec_init_tables(columns, rows, matrix.data(), tables.data());
  ec_encode_data(static_cast<int>(length), columns, rows, tables.data(), inputs.data(),
                 outputs.data());
}

}  // namespace

Layout::Layout(std::size_t size) noexcept
    : size_{size},
      symbols_{divide_up(size, max_symbol_bytes)},
      symbol_bytes_{divide_up(size, symbols_)},
      blocks_{divide_up(symbols_, max_block_symbols)} {}

std::size_t Layout::symbols_in(std::size_t block) const noexcept {
  return symbols_ / blocks_ + (block < symbols_ % blocks_ ? 1 : 0);
}

std::size_t Layout::offset_of(std::size_t block) const noexcept {
  return (block * (symbols_ / blocks_) + std::min(block, symbols_ % blocks_)) * symbol_bytes_;
}

ByteView make_symbol(ByteView object, std::size_t block, std::uint8_t index, Bytes& scratch) {
  const Layout layout{object.size()};
  const std::size_t length = layout.symbol_bytes();
  const std::size_t sources = layout.symbols_in(block);
  scratch.assign(2 * length, 0);  // The object's last symbol padded with zeros, then the parity.
  const auto source = [&](std::size_t i) -> ByteView {
    const ByteView rest = object.subspan(layout.offset_of(block) + i * length);
    if (rest.size() >= length) return rest.first(length);
    std::ranges::copy(rest, scratch.begin());
    return ByteView{scratch}.first(length);
  };
  if (index < sources) return source(index);

  Bytes row;
  std::vector<std::uint8_t*> inputs;
  for (std::size_t i = 0; i < sources; ++i) {
    row.push_back(coefficient(index, i));
    inputs.push_back(const_cast<std::uint8_t*>(source(i).data()));  // ISA-L only reads it.
  }
  std::vector<std::uint8_t*> output{scratch.data() + length};
  multiply(row, inputs, output, length);
  return ByteView{scratch}.last(length);
}

bool BlockDecoder::add(std::uint8_t index, ByteView symbol) {
  if (missing() == 0 || seen_[index]) return false;
  seen_[index] = true;
  indices_.push_back(index);
  ByteWriter{rows_}.append(symbol);
  if (missing() == 0) solve();
  return true;
}

void BlockDecoder::solve() {
  if (indices_.back() < needed_ && std::ranges::is_sorted(indices_)) return;
  const std::size_t length = rows_.size() / needed_;
  Bytes ordered(rows_.size());
  std::vector<std::size_t> parity_rows;
  for (std::size_t row = 0; row < needed_; ++row) {
    if (indices_[row] >= needed_) {
      parity_rows.push_back(row);
    } else {
      std::copy_n(&rows_[row * length], length, &ordered[indices_[row] * length]);
    }
  }

  // First take the sources that arrived out of each parity symbol. What is left is a system in
  // the lost sources alone, which is far smaller than the block.
  std::vector<std::uint8_t*> known;
  std::vector<std::uint8_t*> lost;
  for (std::size_t source = 0; source < needed_; ++source) {
    (seen_[source] ? known : lost).push_back(&ordered[source * length]);
  }
  if (!lost.empty()) {
    Bytes on_known;
    Bytes on_lost;
    std::vector<std::uint8_t*> parities;
    for (const std::size_t row : parity_rows) {
      parities.push_back(&rows_[row * length]);
      for (std::size_t source = 0; source < needed_; ++source) {
        (seen_[source] ? on_known : on_lost).push_back(coefficient(indices_[row], source));
      }
    }
    if (!known.empty()) multiply(on_known, known, lost, length);
    for (std::size_t i = 0; i < lost.size(); ++i) {
      std::transform(parities[i], parities[i] + length, lost[i], parities[i], std::bit_xor{});
    }
    Bytes inverse(on_lost.size());
    gf_invert_matrix(on_lost.data(), inverse.data(), static_cast<int>(lost.size()));
    multiply(inverse, parities, lost, length);
  }
  rows_ = std::move(ordered);
}

}  // namespace repnet::lan
