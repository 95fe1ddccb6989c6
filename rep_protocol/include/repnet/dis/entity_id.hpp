#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>

namespace repnet::dis {

/// Names an entity, an event or, with entity 0, a simulation.
struct EntityId {
  static constexpr std::uint16_t all = 0xFFFF;  ///< In any field of a receiver's ID.

  std::uint16_t site = 0;
  std::uint16_t application = 0;
  std::uint16_t entity = 0;

  [[nodiscard]] static constexpr EntityId everyone() noexcept { return {all, all, all}; }

  /// Whether a PDU with this receiver is meant for the simulation that owns `owned`.
  [[nodiscard]] constexpr bool addresses(const EntityId& owned) const noexcept {
    return (site == all || site == owned.site) &&
           (application == all || application == owned.application);
  }

  auto operator<=>(const EntityId&) const = default;
};

/// "1:1:7"
[[nodiscard]] std::string to_string(const EntityId& id);

}  // namespace repnet::dis

template <>
struct std::hash<repnet::dis::EntityId> {
  std::size_t operator()(const repnet::dis::EntityId& id) const noexcept {
    return std::hash<std::uint64_t>{}(std::uint64_t{id.site} << 32 |
                                      std::uint64_t{id.application} << 16 | id.entity);
  }
};
