#include "portable/json.hpp"

#include <fmt/format.h>

#include <cmath>

namespace repnet::cli {

void print_json(const Json& document, int indent) {
  fmt::print("{}\n", document.dump(indent, ' ', false, Json::error_handler_t::replace));
  static_cast<void>(std::fflush(stdout));
}

double rounded(double value, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(value * scale) / scale;
}

}  // namespace repnet::cli
