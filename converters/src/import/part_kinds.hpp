#pragma once

#include <optional>
#include <string_view>

#include "repnet/error.hpp"
#include "repnet/part.hpp"

namespace repnet::convert {

/// A sort of moving part that modellers have common names for.
struct PartKind {
  /// Where its pivot is, if the file gives none.
  enum class Pivot : std::uint8_t { unknown, centre, base, breech };

  std::string_view name;
  std::string_view nouns;  ///< Parted by spaces; the words of one noun run together.
  std::uint32_t first_class = 0;
  std::uint32_t count = 1;  ///< Of classes. With 1, all such parts move as one.
  Pivot pivot = Pivot::unknown;
  bool sided = false;  ///< Left and right take alternate classes.

  /// The class of the one at this position, from 0. None if DIS has too few.
  [[nodiscard]] std::uint32_t dis_class(std::uint32_t position, bool right) const;
};

/// The kind that `name` says and no more: "Turret_01" or "left wheel", but not "wheel_well".
[[nodiscard]] const PartKind* kind_named(std::string_view name);

/// The kind that `name` mentions last, for a node that is known to move: "dof_cmdr_hatch".
[[nodiscard]] const PartKind* kind_mentioned(std::string_view name);

[[nodiscard]] const PartKind* kind_of_class(std::uint32_t dis_class);

/// Reads a DIS class number, "none", or a name such as "turret", "gun_2" or "right_wheel_3".
Result<std::uint32_t> parse_part_class(std::string_view text);

}  // namespace repnet::convert
