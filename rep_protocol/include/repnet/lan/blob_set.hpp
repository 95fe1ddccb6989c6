#pragma once

#include <cstddef>
#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/index.hpp"

namespace repnet::lan {

/// A set of rows of a blob table. As bytes, row i is bit i % 8 of byte i / 8.
class BlobSet {
 public:
  BlobSet() = default;
  explicit BlobSet(ByteView bitmap);
  [[nodiscard]] static BlobSet first(std::size_t count);

  void insert(BlobIndex index);
  void erase(BlobIndex index);
  BlobSet& operator|=(const BlobSet& other);
  BlobSet& operator-=(const BlobSet& other);
  [[nodiscard]] friend BlobSet operator-(BlobSet left, const BlobSet& right) {
    return left -= right;
  }
  [[nodiscard]] friend BlobSet operator&(const BlobSet& left, const BlobSet& right) {
    return left - (left - right);
  }

  [[nodiscard]] bool contains(BlobIndex index) const noexcept;
  [[nodiscard]] bool includes(const BlobSet& other) const { return (other - *this).empty(); }
  [[nodiscard]] bool empty() const noexcept { return bitmap_.empty(); }
  [[nodiscard]] std::vector<BlobIndex> members() const;
  [[nodiscard]] ByteView bitmap() const noexcept { return bitmap_; }
  bool operator==(const BlobSet&) const = default;

 private:
  void drop_trailing_zeros();
  Bytes bitmap_;
};

}  // namespace repnet::lan
