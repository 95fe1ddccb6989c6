#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace repnet::convert {

/// Bit n stands for the value n of the DIS damage field: none, slight, moderate, destroyed.
using DamageSet = std::uint8_t;

/// What a node's comment says, in the "@dis" convention or in CDB's XML.
struct Annotation {
  bool is_part = false;
  std::optional<std::uint32_t> part_class;
  std::optional<bool> switches_damage;  ///< False if it names another purpose.
  DamageSet damage = 0;                 ///< The values for which this child of a switch is shown.
  std::vector<double> damage_percentages;  ///< Where each child after the first begins.
  std::string switch_name;                 ///< What a switch says that it is for.
  std::vector<unsigned> state_values;      ///< As `damage`, for a switch of any purpose.
  std::string point;                       ///< The name of the CDB point that it is, in lower case.
  std::optional<glm::dvec3> turn_rates_deg;  ///< A second, about the x, y and z of a DOF.
  bool has_other_rates = false;              ///< Of sliding or of scaling.
};

[[nodiscard]] Annotation read_annotation(std::string_view comment);

}  // namespace repnet::convert
