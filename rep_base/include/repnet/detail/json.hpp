#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "repnet/error.hpp"
#include "repnet/limits.hpp"

namespace repnet {

/// Parses an untrusted JSON object. `what` names it in errors, as in "the manifest".
Result<nlohmann::json> parse_json_object(std::string_view text, std::string_view what,
                                         const Limits& limits);

/// The member of this name, or null if `object` has none or is no object.
[[nodiscard]] const nlohmann::json& member(const nlohmann::json& object, std::string_view name);

/// The member's text, or an empty string if it is absent or no string.
[[nodiscard]] std::string text_member(const nlohmann::json& object, std::string_view name);

}  // namespace repnet
