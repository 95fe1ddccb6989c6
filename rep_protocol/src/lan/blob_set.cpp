#include "repnet/lan/blob_set.hpp"

#include <algorithm>

namespace repnet::lan {
namespace {

std::uint8_t bit_of(BlobIndex index) {
  return static_cast<std::uint8_t>(1U << at(index) % 8);
}

}  // namespace

BlobSet::BlobSet(ByteView bitmap) : bitmap_{to_bytes(bitmap)} {
  drop_trailing_zeros();
}

BlobSet BlobSet::first(std::size_t count) {
  BlobSet set;
  set.bitmap_.assign(count / 8, 0xFF);
  if (count % 8 != 0) set.bitmap_.push_back(static_cast<std::uint8_t>((1U << count % 8) - 1));
  return set;
}

void BlobSet::insert(BlobIndex index) {
  bitmap_.resize(std::max(bitmap_.size(), at(index) / 8 + 1));
  bitmap_[at(index) / 8] |= bit_of(index);
}

void BlobSet::erase(BlobIndex index) {
  if (contains(index)) bitmap_[at(index) / 8] ^= bit_of(index);
  drop_trailing_zeros();
}

BlobSet& BlobSet::operator|=(const BlobSet& other) {
  bitmap_.resize(std::max(bitmap_.size(), other.bitmap_.size()));
  for (std::size_t i = 0; i < other.bitmap_.size(); ++i) bitmap_[i] |= other.bitmap_[i];
  return *this;
}

BlobSet& BlobSet::operator-=(const BlobSet& other) {
  for (std::size_t i = 0; i < std::min(bitmap_.size(), other.bitmap_.size()); ++i) {
    bitmap_[i] &= static_cast<std::uint8_t>(~other.bitmap_[i]);
  }
  drop_trailing_zeros();
  return *this;
}

bool BlobSet::contains(BlobIndex index) const noexcept {
  return at(index) / 8 < bitmap_.size() && (bitmap_[at(index) / 8] & bit_of(index)) != 0;
}

std::vector<BlobIndex> BlobSet::members() const {
  std::vector<BlobIndex> indices;
  for (std::uint32_t row = 0; row < 8 * bitmap_.size(); ++row) {
    if (contains(BlobIndex{row})) indices.push_back(BlobIndex{row});
  }
  return indices;
}

void BlobSet::drop_trailing_zeros() {
  while (!bitmap_.empty() && bitmap_.back() == 0) bitmap_.pop_back();
}

}  // namespace repnet::lan
