#include "repnet/ig/band.hpp"

#include <fmt/format.h>

#include "repnet/text.hpp"

namespace repnet::ig {

std::string_view to_string(Band band) noexcept {
  if (band == Band::visual) return "visual";
  return band == Band::mwir ? "mwir" : "lwir";
}

Result<Band> parse_band(std::string_view name) {
  for (const Band band : {Band::visual, Band::mwir, Band::lwir}) {
    if (to_lower(trim(name)) == to_string(band)) return band;
  }
  return Error{.cause = fmt::format("there is no view called '{}'", name),
               .remedy = "give visual, mwir or lwir"};
}

}  // namespace repnet::ig
