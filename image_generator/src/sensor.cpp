#include "repnet/ig/sensor.hpp"

#include <fmt/core.h>

#include "repnet/text.hpp"

namespace repnet::ig {

std::string_view to_string(Sensor sensor) noexcept {
  if (sensor == Sensor::visual) return "visual";
  return sensor == Sensor::mwir ? "mwir" : "lwir";
}

Result<Sensor> parse_sensor(std::string_view name) {
  for (const Sensor sensor : {Sensor::visual, Sensor::mwir, Sensor::lwir}) {
    if (to_lower(trim(name)) == to_string(sensor)) return sensor;
  }
  return Error{.cause = fmt::format("there is no view called '{}'", name),
               .remedy = "give visual, mwir or lwir"};
}

}  // namespace repnet::ig
