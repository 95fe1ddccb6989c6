#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace repnet {

/// Bits of a DIS land platform's appearance (SISO-REF-010). Other kinds and domains give some of
/// them other meanings: see appearance_fields.hpp.
namespace appearance {
inline constexpr std::uint32_t mobility_kill = 1U << 1;
inline constexpr std::uint32_t firepower_kill = 1U << 2;
inline constexpr std::uint32_t damage_mask = 3U << 3;
inline constexpr std::uint32_t slight_damage = 1U << 3;
inline constexpr std::uint32_t moderate_damage = 2U << 3;
inline constexpr std::uint32_t destroyed = 3U << 3;
inline constexpr std::uint32_t smoking = 1U << 5;
inline constexpr std::uint32_t flaming = 1U << 15;
inline constexpr std::uint32_t frozen = 1U << 21;
inline constexpr std::uint32_t power_plant_on = 1U << 22;
inline constexpr std::uint32_t deactivated = 1U << 23;
}  // namespace appearance

/// Holds when the appearance bits under `mask` equal `value`.
struct Condition {
  std::uint32_t mask = 0;
  std::uint32_t value = 0;
  bool operator==(const Condition&) const = default;
};

[[nodiscard]] inline bool any_holds(std::span<const Condition> conditions,
                                    std::uint32_t appearance_bits) noexcept {
  return std::ranges::any_of(conditions, [&](const Condition& condition) {
    return (appearance_bits & condition.mask) == condition.value;
  });
}

/// An appearance, and how long it lasted. A list of these is oldest first, and the first has lasted
/// for ever, whatever it says.
struct AppearanceSpan {
  std::uint32_t bits = 0;
  double seconds = 0;
};

}  // namespace repnet
