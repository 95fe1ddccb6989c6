#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "repnet/appearance.hpp"
#include "repnet/entity_type.hpp"
#include "repnet/error.hpp"

// The names of the appearance word's fields, which depend on the entity's kind and domain
// (SISO-REF-010). A type whose kind is 0 is read as a land platform.
namespace repnet::appearance {

inline constexpr std::uint32_t gear_down = 1U << 25;         ///< Of an aircraft.
inline constexpr std::uint32_t weight_on_wheels = 1U << 31;  ///< Likewise.
inline constexpr std::uint32_t posture_mask = 15U << 16;     ///< Of a person.

struct Field {
  struct Value {
    std::string name;
    /// Each pattern of the field's bits that it stands for. The first is the one to send.
    std::vector<std::uint32_t> patterns;
  };

  std::string name;
  std::uint32_t mask = 0;
  std::vector<Value> values;  ///< The last two are "false" and "true". A flag has no others.

  [[nodiscard]] bool is_flag() const noexcept { return values.size() == 2; }

  /// The value that describes these bits most closely.
  [[nodiscard]] const Value& value_in(std::uint32_t bits) const noexcept;
};

/// Types that are read alike get the same list.
[[nodiscard]] const std::vector<Field>& fields_of(const EntityType& type);

/// Null if this type has no such field.
[[nodiscard]] const Field* find_field(const EntityType& type, std::string_view name);

/// The conditions under which a field has a value: "open", "true" or a number. Case does not
/// matter. The error lists the names that would do.
Result<std::vector<Condition>> conditions_for(const EntityType& type, std::string_view field,
                                              std::string_view value = "true");

/// `bits`, with one field set. The error is that of conditions_for().
Result<std::uint32_t> with(std::uint32_t bits, const EntityType& type, std::string_view field,
                           std::string_view value = "true");

/// The fewest conditions of which one holds when one of `first` and one of `second` do.
[[nodiscard]] std::vector<Condition> both(std::span<const Condition> first,
                                          std::span<const Condition> second);

/// "hatch = open, head_lights, not ramp"
[[nodiscard]] std::string describe(const Condition& condition, const EntityType& type);

/// What a model's default look stands for: everything off and shut, and an aircraft's gear down.
[[nodiscard]] std::uint32_t at_rest(const EntityType& type) noexcept;

/// `bits` without those that the constants of appearance.hpp, or the dust trail, would misread for
/// this type. States, effects, heat and sound are chosen by this.
[[nodiscard]] std::uint32_t as_platform(std::uint32_t bits, const EntityType& type) noexcept;

/// The word that says the same of another type, as far as that has fields of the same names.
[[nodiscard]] std::uint32_t translate(std::uint32_t bits, const EntityType& from,
                                      const EntityType& to) noexcept;

}  // namespace repnet::appearance
