#pragma once

#include <nlohmann/json.hpp>

namespace repnet::cli {

using Json = nlohmann::ordered_json;

/// Prints and flushes one document: on one line, unless `indent` is 0 or more.
void print_json(const Json& document, int indent = -1);

/// To this many decimals, so that a float does not print as 0.10000000149.
[[nodiscard]] double rounded(double value, int decimals);

}  // namespace repnet::cli
