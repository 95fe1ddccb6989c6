#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>

#include "repnet/bytes.hpp"

namespace repnet {

template <class T>
concept WireScalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Reads big-endian values. A read past the end yields zeros and clears ok() for good, so a
/// parser reads a whole structure and then checks once.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) noexcept : rest_{bytes} {}

  template <WireScalar T>
  [[nodiscard]] T read() noexcept {
    auto raw = array<sizeof(T)>();
    if constexpr (std::endian::native == std::endian::little) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

  template <std::size_t Size>
  [[nodiscard]] std::array<std::uint8_t, Size> array() noexcept {
    std::array<std::uint8_t, Size> raw{};
    if (const ByteView source = take(Size); ok_) std::copy_n(source.data(), Size, raw.data());
    return raw;
  }

  /// The next `count` bytes, or none if fewer are left.
  [[nodiscard]] ByteView take(std::size_t count) noexcept {
    if (count > rest_.size()) {
      ok_ = false;
      rest_ = {};
      return {};
    }
    const ByteView taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  void skip(std::size_t count) noexcept { static_cast<void>(take(count)); }
  [[nodiscard]] ByteView rest() const noexcept { return rest_; }
  [[nodiscard]] bool ok() const noexcept { return ok_; }

 private:
  ByteView rest_;
  bool ok_ = true;
};

/// Appends big-endian values to a buffer that the caller owns.
class ByteWriter {
 public:
  explicit ByteWriter(Bytes& out) noexcept : out_{&out} {}

  template <WireScalar T>
  void write(T value) {
    auto raw = std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value);
    if constexpr (std::endian::native == std::endian::little) std::ranges::reverse(raw);
    append(raw);
  }

  void append(ByteView bytes) {
    const std::size_t start = out_->size();
    pad(bytes.size());
    // GCC 12 turns std::ranges::copy into a loop over single bytes here.
    std::copy_n(bytes.data(), bytes.size(), out_->data() + start);
  }

  void pad(std::size_t zeros) { out_->resize(out_->size() + zeros); }

 private:
  Bytes* out_;
};

}  // namespace repnet
