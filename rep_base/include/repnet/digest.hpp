#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "repnet/bytes.hpp"

namespace repnet {

/// A SHA-256, which is the name of a blob.
struct Digest {
  std::array<std::uint8_t, 32> bytes{};

  [[nodiscard]] static Digest of(ByteView content);
  /// Reads the OCI form: "sha256:" and 64 hex digits.
  [[nodiscard]] static std::optional<Digest> parse(std::string_view text) noexcept;

  [[nodiscard]] std::string hex() const { return to_hex(bytes); }
  auto operator<=>(const Digest&) const = default;
};

/// The short name of a representation, which entity updates carry.
struct Checksum {
  std::uint64_t value = 0;

  /// XXH3-64 of the description's digest. XXH3 of the content itself could be forged.
  [[nodiscard]] static Checksum of(const Digest& description) noexcept;
  /// Reads 16 hex digits.
  [[nodiscard]] static std::optional<Checksum> parse(std::string_view text) noexcept;

  auto operator<=>(const Checksum&) const = default;
};

[[nodiscard]] std::string to_string(const Digest& digest);
[[nodiscard]] std::string to_string(Checksum checksum);

}  // namespace repnet
