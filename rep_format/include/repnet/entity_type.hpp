#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "repnet/error.hpp"

namespace repnet {

/// What a DIS entity is, in the enumerations of SISO-REF-010. All zeros means unknown.
struct EntityType {
  std::uint8_t kind = 0;
  std::uint8_t domain = 0;
  std::uint16_t country = 0;
  std::uint8_t category = 0;
  std::uint8_t subcategory = 0;
  std::uint8_t specific = 0;
  std::uint8_t extra = 0;

  /// Reads seven numbers parted by dots, colons, commas, dashes or spaces, in brackets or not.
  static Result<EntityType> parse(std::string_view text);

  /// The eight bytes of the DIS record, as one big-endian number.
  [[nodiscard]] std::uint64_t packed() const noexcept;
  [[nodiscard]] static EntityType unpack(std::uint64_t packed) noexcept;

  [[nodiscard]] bool is_aircraft() const noexcept { return kind == 1 && domain == 2; }
  [[nodiscard]] bool is_life_form() const noexcept { return kind == 3; }
  [[nodiscard]] bool is_person() const noexcept {
    return is_life_form() && (category < 200 || category > 206);
  }

  auto operator<=>(const EntityType&) const = default;
};

/// "1.1.222.1.2.1.0"
[[nodiscard]] std::string to_string(const EntityType& type);

/// Which of `offered` to draw for `wanted`: the same type, or else a stand-in of the same kind
/// and domain. The same category counts most, then country, subcategory and specific; ties go to
/// the lowest type. Nothing if no type shares the kind and domain.
[[nodiscard]] std::optional<EntityType> best_match(const EntityType& wanted,
                                                   std::span<const EntityType> offered) noexcept;

}  // namespace repnet
