#pragma once

#include "scene/flightgear/property_list.hpp"
#include "scene/scene.hpp"

namespace repnet::convert::flightgear {

/// Whether the simulator's property of this path is a landing gear's: 0 up, and 1 down.
[[nodiscard]] bool is_gear_position(std::string_view path);
[[nodiscard]] bool is_airspeed(std::string_view path);

/// Whether it is a numbered slot that a script fills. Nothing says what it holds when the vehicle
/// is parked, so the pose that the modeller saved is the better guess.
[[nodiscard]] bool is_opaque(std::string_view path);

/// The appearance fields, as in FieldTest, that stand for a property. Empty if none does.
[[nodiscard]] std::string_view fields_for_property(std::string_view path);

/// When a <condition> holds, if the appearance can change that.
[[nodiscard]] std::optional<Rule> rule_for(const Property& condition);

/// The values that FlightGear's conditions and animations read. By default the vehicle is parked
/// by day, with its engines off, and is seen from outside. As in FlightGear, a property that
/// nothing has set is 0, false or empty.
struct Situation {
  double gear_position = 1;
  double airspeed_kt = 0;
  std::vector<std::string_view> switched_on;  ///< As fields_for_property() gives them.
  std::string_view varied;                    ///< The path of one property that has `varied_value`.
  double varied_value = 0;

  [[nodiscard]] double value_of(std::string_view path) const;

  /// Whether all the children of a <condition> hold. An absent one does.
  [[nodiscard]] bool holds(const Property& condition) const;

  /// What an animation works out from its property or expression, and its table or its factor,
  /// offset and bounds. `unit` ends the names of the last two: "-deg", "-m" or "".
  [[nodiscard]] double output_of(const Property& animation, const std::string& unit) const;
};

/// The entries of an animation's <interpolation>, by rising input.
[[nodiscard]] std::vector<std::pair<double, double>> table_of(const Property& animation);

}  // namespace repnet::convert::flightgear
