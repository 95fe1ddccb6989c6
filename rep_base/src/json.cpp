#include "repnet/detail/json.hpp"

#include <fmt/format.h>

#include "repnet/try.hpp"

namespace repnet {
namespace {

/// Counted by a scan, because the parser's own callback takes quadratic time on long arrays.
std::uint64_t nesting_of(std::string_view text) {
  std::int64_t depth = 0;
  std::int64_t deepest = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') in_string = !in_string;
    if (letter == '\\') ++i;
    if (in_string) continue;
    if (letter == '[' || letter == '{') deepest = std::max(deepest, ++depth);
    if (letter == ']' || letter == '}') --depth;
  }
  return deepest;
}

}  // namespace

Result<nlohmann::json> parse_json_object(std::string_view text, std::string_view what,
                                         const Limits& limits) {
  REPNET_CHECK(
      limits.check(&Limits::nesting, nesting_of(text), fmt::format("the nesting of {}", what)));
  auto document = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!document.is_object()) {
    return Error{.code = Errc::malformed,
                 .cause = fmt::format("{} is not a whole JSON object", what),
                 .remedy = "get a fresh copy from its publisher"};
  }
  return document;
}

const nlohmann::json& member(const nlohmann::json& object, std::string_view name) {
  static const nlohmann::json absent;
  const auto found = object.find(name);
  return found == object.end() ? absent : *found;
}

std::string text_member(const nlohmann::json& object, std::string_view name) {
  const nlohmann::json& value = member(object, name);
  return value.is_string() ? value.get<std::string>() : "";
}

}  // namespace repnet
