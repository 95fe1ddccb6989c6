#pragma once

#include <array>
#include <string_view>

#include "repnet/entity_type.hpp"

namespace repnet {

/// The fields of a type below its country, by their names in SISO-REF-010.
struct TypeField {
  std::string_view name;
  std::uint8_t EntityType::* value;
};

inline constexpr std::array type_fields{
    TypeField{"category", &EntityType::category},
    TypeField{"subcategory", &EntityType::subcategory},
    TypeField{"specific", &EntityType::specific},
    TypeField{"extra", &EntityType::extra},
};

}  // namespace repnet
