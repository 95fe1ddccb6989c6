#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace repnet {

// Positions in the description's tables. Distinct types, so that one cannot pass for another.
enum class BlobIndex : std::uint32_t {};
enum class PartIndex : std::uint32_t {};
enum class ZoneIndex : std::uint32_t {};
enum class SwitchIndex : std::uint32_t {};

/// The subscript that an index stands for: `description.parts[at(index)]`.
template <class Index>
  requires std::is_enum_v<Index>
[[nodiscard]] constexpr std::size_t at(Index index) noexcept {
  return static_cast<std::size_t>(index);
}

}  // namespace repnet
