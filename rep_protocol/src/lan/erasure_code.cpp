#include "repnet/lan/erasure_code.hpp"

#include <isa-l/erasure_code.h>

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "repnet/byte_io.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/try.hpp"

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

Result<ByteView> make_symbol(const Content& object, std::size_t block, std::uint8_t index,
                             Bytes& scratch) {
  const Layout layout{object.size()};
  const std::size_t length = layout.symbol_bytes();
  const std::size_t sources = layout.symbols_in(block);
  const bool is_parity = index >= sources;
  const std::size_t start = layout.offset_of(block) + (is_parity ? 0 : index * length);
  const std::size_t wanted = is_parity ? sources * length : length;
  REPNET_TRY(ByteView bytes, object.read(start, std::min(wanted, layout.size() - start), scratch));
  if (bytes.size() < wanted) {  // The object's last symbol is padded with zeros.
    scratch = to_bytes(bytes);
    scratch.resize(wanted);
    bytes = scratch;
  }
  if (!is_parity) return bytes;

  Bytes row;
  std::vector<std::uint8_t*> inputs;
  for (std::size_t i = 0; i < sources; ++i) {
    row.push_back(coefficient(index, i));
    inputs.push_back(const_cast<std::uint8_t*>(&bytes[i * length]));  // ISA-L only reads it.
  }
  std::array<std::uint8_t, Layout::max_symbol_bytes> parity{};
  std::vector<std::uint8_t*> output{parity.data()};
  multiply(row, inputs, output, length);
  scratch.assign(parity.data(), parity.data() + length);
  return ByteView{scratch};
}

bool ObjectDecoder::add(std::size_t block, std::uint8_t index, ByteView symbol) {
  Block& entry = blocks_[block];
  const std::size_t needed = layout_.symbols_in(block);
  if (entry.symbols.size() == needed || entry.seen[index]) return false;
  entry.seen[index] = true;
  entry.symbols.push_back({static_cast<std::uint32_t>(filled_bytes() / symbol.size()), index});
  make_room();
  ByteWriter{slots_}.append(symbol);
  if (entry.symbols.size() == needed && spilled_bytes_ == 0) solve(entry);
  return true;
}

ObjectDecoder::Spill ObjectDecoder::spill() {
  spilled_bytes_ += slots_.size();
  Spill spill;
  spill.symbols.reserve(slots_.size() + layout_.symbol_bytes());
  std::swap(spill.symbols, slots_);
  for (; spilled_blocks_ < layout_.blocks() && missing(spilled_blocks_) == 0; ++spilled_blocks_)
    spill.whole_blocks.push_back(blocks_.at(spilled_blocks_).symbols);
  return spill;
}

std::size_t ObjectDecoder::missing(std::size_t block) const {
  const auto found = blocks_.find(block);
  return layout_.symbols_in(block) - (found == blocks_.end() ? 0 : found->second.symbols.size());
}

void ObjectDecoder::make_room() {
  const std::size_t wanted = slots_.size() + layout_.symbol_bytes();
  if (wanted <= slots_.capacity()) return;
  // The size is only the sender's claim, so it is believed once an eighth has come. That is also
  // the most that growing ever moves.
  const std::size_t eighth = padded_size() / 8;
  slots_.reserve(wanted > eighth ? padded_size() : std::min(2 * wanted, eighth));
}

void ObjectDecoder::solve(Block& block) {
  const std::size_t sources = block.symbols.size();
  const std::size_t length = layout_.symbol_bytes();
  std::ranges::sort(block.symbols, {}, &Held::index);
  const std::span parities{std::ranges::lower_bound(block.symbols, sources, {}, &Held::index),
                           block.symbols.end()};
  if (parities.empty()) return;

  std::vector<std::uint8_t*> known;
  for (const Held& source : std::span{block.symbols}.first(sources - parities.size()))
    known.push_back(slot(source.slot));
  Bytes on_known;
  Bytes on_lost;
  Bytes scratch(parities.size() * length);
  std::vector<std::uint8_t*> remainders;
  std::vector<std::uint8_t*> lost;
  for (const Held& parity : parities) {
    remainders.push_back(&scratch[remainders.size() * length]);
    lost.push_back(slot(parity.slot));
    for (std::size_t source = 0; source < sources; ++source)
      (block.seen[source] ? on_known : on_lost).push_back(coefficient(parity.index, source));
  }

  // First take the sources that arrived out of each parity symbol. What is left is a system in
  // the lost sources alone, which is far smaller than the block.
  if (!known.empty()) multiply(on_known, known, remainders, length);
  for (std::size_t i = 0; i < lost.size(); ++i)
    std::transform(lost[i], lost[i] + length, remainders[i], remainders[i], std::bit_xor{});
  Bytes inverse(on_lost.size());
  gf_invert_matrix(on_lost.data(), inverse.data(), static_cast<int>(lost.size()));
  multiply(inverse, remainders, lost, length);

  auto recovered = parities.begin();
  for (std::size_t source = 0; source < sources; ++source) {
    if (!block.seen[source]) (recovered++)->index = static_cast<std::uint8_t>(source);
  }
}

Bytes ObjectDecoder::take() {
  const std::size_t length = layout_.symbol_bytes();
  std::vector<std::size_t> slot_for_place(slots_.size() / length);
  for (const auto& [number, block] : blocks_) {
    for (const Held& held : block.symbols)
      slot_for_place[layout_.offset_of(number) / length + held.index] = held.slot;
  }

  // Round each cycle of that permutation, so that a symbol moves once at most.
  Bytes displaced(length);
  for (std::size_t start = 0; start < slot_for_place.size(); ++start) {
    if (slot_for_place[start] == start) continue;
    std::copy_n(slot(start), length, displaced.data());
    for (std::size_t place = start; slot_for_place[place] != place;) {
      const std::size_t from = std::exchange(slot_for_place[place], place);
      std::copy_n(from == start ? displaced.data() : slot(from), length, slot(place));
      place = from;
    }
  }
  slots_.resize(layout_.size());
  return std::move(slots_);
}

void SpooledObject::add(const ObjectDecoder::Spill& spill) {
  const auto append = [&]() -> Result<> {
    symbols_.append(spill.symbols);
    for (const auto& block : spill.whole_blocks) REPNET_CHECK(append_block(block));
    return {};
  };
  if (outcome_) outcome_ = catching(append);
}

Result<> SpooledObject::append_block(std::span<const ObjectDecoder::Held> block) {
  Bytes symbol(layout_.symbol_bytes());
  // An object of this size is one block of just such symbols.
  ObjectDecoder one{block.size() * symbol.size()};
  for (const ObjectDecoder::Held& held : block) {
    REPNET_CHECK(symbols_.read_at(held.slot * symbol.size(), symbol));
    one.add(0, held.index, symbol);
  }
  Bytes bytes = one.take();
  bytes.resize(std::min(bytes.size(), layout_.size() - layout_.offset_of(blocks_done_++)));
  ordered_.append(bytes);
  return {};
}

Result<BlobHandle> SpooledObject::finish() {
  REPNET_CHECK(outcome_);
  return ordered_.finish();
}

}  // namespace repnet::lan
