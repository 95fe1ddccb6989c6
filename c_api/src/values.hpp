#pragma once

// Plain values, between their C and C++ forms.

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "repnet.h"
#include "repnet/dis/pdu.hpp"
#include "repnet/entity.hpp"

/// What a repnet_model pointer owns.
struct repnet_model {  // NOLINT(readability-identifier-naming): C names it.
  std::shared_ptr<const repnet::Drawable> drawable;
};

namespace repnet::c {

/// Copies a vector's or a matrix's numbers.
template <class Value>
void put(const Value& value, typename Value::value_type* out) {
  std::copy_n(glm::value_ptr(value), sizeof(Value) / sizeof(*out), out);
}

[[nodiscard]] repnet_id to_c(const dis::EntityId& id) noexcept;
[[nodiscard]] repnet_type to_c(const EntityType& type) noexcept;
[[nodiscard]] repnet_entity to_c(const EntityReport& entity) noexcept;
[[nodiscard]] repnet_shot to_c(const dis::Shot& shot) noexcept;

[[nodiscard]] dis::EntityId from_c(repnet_id id) noexcept;
[[nodiscard]] EntityType from_c(repnet_type type) noexcept;
[[nodiscard]] dis::Shot from_c(const repnet_shot& shot) noexcept;
[[nodiscard]] EntityReport from_c(const repnet_entity& entity,
                                  std::span<const repnet_record> records,
                                  const repnet_extras& extras, const dis::Numbering& numbering);

}  // namespace repnet::c
