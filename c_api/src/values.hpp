#pragma once

// Plain values, between their C and C++ forms.

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "repnet.h"
#include "repnet/dis/pdu.hpp"
#include "repnet/entity.hpp"
#include "repnet/traffic.hpp"

namespace repnet::c {

/// Copies a vector's or a matrix's numbers.
template <class Value>
void put(const Value& value, typename Value::value_type* out) {
  std::copy_n(glm::value_ptr(value), sizeof(Value) / sizeof(*out), out);
}

[[nodiscard]] std::uint32_t count_of(const auto& items) {
  return static_cast<std::uint32_t>(items.size());
}

/// -1 for none.
template <class Index>
[[nodiscard]] std::int32_t index_to_c(const std::optional<Index>& index) noexcept {
  return index ? static_cast<std::int32_t>(*index) : -1;
}

/// What names a blob's content, and is never 0.
[[nodiscard]] std::uint64_t key_of(const Description& description, BlobIndex blob) noexcept;
/// Empty unless there are assets, and they have that image.
[[nodiscard]] repnet_image image_in(const Assets* assets, std::optional<BlobIndex> blob);
/// The entity's, unless they are of another representation, as just after a change of model.
[[nodiscard]] const Assets* assets_for(const Entity& entity, const Drawable& drawable) noexcept;

/// The count of this name. The error lists `other_names` too.
Result<std::uint64_t> traffic_count(const Traffic& traffic, std::string_view name,
                                    std::string_view other_names = {});

[[nodiscard]] repnet_place to_c(const Place& place) noexcept;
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
