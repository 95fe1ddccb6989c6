#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "repnet/try.hpp"

namespace repnet {

/// Takes an option's text, or says what is wrong with it.
using Setter = std::function<Result<>(const std::string&)>;

// Stock setters. The target must outlive the parsing.
[[nodiscard]] Setter into(std::string& target);
[[nodiscard]] Setter into(std::filesystem::path& target);
[[nodiscard]] Setter into(double& target, double min, double max);

/// Decimal, or hexadecimal after "0x".
Result<std::uint32_t> parse_whole(std::string_view text, std::uint32_t min, std::uint32_t max);

template <std::unsigned_integral Whole>
[[nodiscard]] Setter into(Whole& target, std::uint32_t min = 0,
                          std::uint32_t max = std::numeric_limits<Whole>::max()) {
  return [&target, min, max](const std::string& text) -> Result<> {
    REPNET_TRY(const std::uint32_t value, parse_whole(text, min, max));
    target = static_cast<Whole>(value);
    return {};
  };
}

/// Takes "true" or "false".
[[nodiscard]] Setter into(bool& target);
[[nodiscard]] Setter into_positive(double& target);
[[nodiscard]] Setter into_seconds(std::chrono::steady_clock::duration& target);
/// Takes a count with an optional multiplier, such as 20M.
[[nodiscard]] Setter into_quantity(std::uint64_t& target, std::uint64_t min = 0);

template <class T, class... Bounds>
[[nodiscard]] Setter into(std::optional<T>& target, Bounds... bounds) {
  return [&target, bounds...](const std::string& text) {
    return into(target.emplace(), bounds...)(text);
  };
}

template <class T, class... Bounds>
[[nodiscard]] Setter into(std::vector<T>& target, Bounds... bounds) {
  return [&target, bounds...](const std::string& text) {
    return into(target.emplace_back(), bounds...)(text);
  };
}

/// Sets `target` to what `parse` makes of the text: `parsed(type, EntityType::parse)`.
template <class Target, class Parse>
[[nodiscard]] Setter parsed(Target& target, Parse parse) {
  return [&target, parse](const std::string& text) -> Result<> {
    auto value = parse(text);
    if (!value) return value.error();
    target = *std::move(value);
    return {};
  };
}

}  // namespace repnet
