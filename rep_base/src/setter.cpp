#include "repnet/detail/setter.hpp"

#include <fmt/format.h>

#include "repnet/detail/read_number.hpp"
#include "repnet/path_text.hpp"
#include "repnet/text.hpp"

namespace repnet {
namespace {

Error unusable(std::string_view text, std::string_view wanted) {
  return {.cause = fmt::format("'{}' cannot be used", text),
          .remedy = fmt::format("give {}", wanted)};
}

template <class Number, class... Base>
std::optional<Number> to_number(std::string_view digits, Base... base) {
  Number value{};
  return read_only_number(digits, value, base...) ? std::optional{value} : std::nullopt;
}

}  // namespace

Result<std::uint32_t> parse_whole(std::string_view text, std::uint32_t min, std::uint32_t max) {
  const std::string digits = to_lower(trim(text));
  const auto value = digits.starts_with("0x") ? to_number<std::uint32_t>(digits.substr(2), 16)
                                              : to_number<std::uint32_t>(digits);
  if (value && *value >= min && *value <= max) return *value;
  return unusable(text, fmt::format("a whole number from {} to {}", min, max));
}

Setter into(std::string& target) {
  return parsed(target, [](const std::string& text) { return Result<std::string>{text}; });
}

Setter into(std::filesystem::path& target) {
  return parsed(
      target, [](const std::string& text) { return Result<std::filesystem::path>{to_path(text)}; });
}

Setter into(double& target, double min, double max) {
  return [&target, min, max](const std::string& text) -> Result<> {
    const auto value = to_number<double>(trim(text));
    if (!value || !(*value >= min && *value <= max)) {
      return unusable(text, fmt::format("a number from {} to {}", min, max));
    }
    target = *value;
    return {};
  };
}

Setter into(bool& target) {
  return [&target](const std::string& text) -> Result<> {
    if (text != "true" && text != "false") return unusable(text, "true or false");
    target = text == "true";
    return {};
  };
}

Setter into_positive(double& target) {
  return [&target](const std::string& text) -> Result<> {
    // The bound keeps any number of seconds within a clock's range.
    if (into(target, std::numeric_limits<double>::min(), 1e9)(text)) return {};
    return unusable(text, "a positive number under a billion");
  };
}

Setter into_seconds(std::chrono::steady_clock::duration& target) {
  return [&target](const std::string& text) -> Result<> {
    double seconds = 0;
    REPNET_CHECK(into_positive(seconds)(text));
    target = std::chrono::duration_cast<std::chrono::steady_clock::duration>(
        std::chrono::duration<double>{seconds});
    return {};
  };
}

Setter into_quantity(std::uint64_t& target, std::uint64_t min) {
  return [&target, min](const std::string& text) -> Result<> {
    REPNET_TRY(target, parse_quantity(text));
    if (target >= min) return {};
    return Error{.cause = fmt::format("'{}' is too small", text),
                 .remedy = fmt::format("give {} or more", min)};
  };
}

}  // namespace repnet
