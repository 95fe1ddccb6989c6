#include "common/command.hpp"

#include <fmt/core.h>

#include <charconv>

#include "repnet/text.hpp"

namespace repnet::cli {
namespace {

template <class Number>
Setter bounded(Number& target, Number min, Number max, std::string_view kind) {
  return [&target, min, max, kind](const std::string& text) -> Result<> {
    const std::string_view digits = trim(text);
    Number value{};
    const auto [end, status] = std::from_chars(digits.begin(), digits.end(), value);
    if (status != std::errc{} || end != digits.end() || !(value >= min && value <= max)) {
      return Error{.cause = fmt::format("'{}' cannot be used", text),
                   .remedy = fmt::format("give {} from {} to {}", kind, min, max)};
    }
    target = value;
    return {};
  };
}

template <class Text>
Setter verbatim(Text& target) {
  return [&target](const std::string& text) -> Result<> {
    target = text;
    return {};
  };
}

}  // namespace

Setter into(std::string& target) {
  return verbatim(target);
}

Setter into(std::filesystem::path& target) {
  return verbatim(target);
}

Setter into(double& target, double min, double max) {
  return bounded(target, min, max, "a number");
}

Setter into(std::uint32_t& target, std::uint32_t min, std::uint32_t max) {
  return bounded(target, min, max, "a whole number");
}

Option& Command::argument(std::string placeholder, Setter set, std::string help) {
  return option(std::move(placeholder), "", std::move(set), std::move(help));
}

Option& Command::option(std::string names, std::string value_name, Setter set, std::string help) {
  options.push_back({.names = std::move(names),
                     .value_name = std::move(value_name),
                     .help = std::move(help),
                     .set = std::move(set)});
  return options.back();
}

Option& Command::flag(std::string names, bool& target, std::string help) {
  const auto raise = [&target](const std::string&) -> Result<> {
    target = true;
    return {};
  };
  Option& added = option(std::move(names), "", raise, std::move(help));
  added.is_flag = true;
  return added;
}

void Command::limits(Limits& target) {
  option(
      "--limit", "NAME=VALUE", [&target](const std::string& text) { return target.set(text); },
      "Change a limit, such as blob_bytes=512Mi")
      .repeatable();
}

std::filesystem::path program_folder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

}  // namespace repnet::cli
