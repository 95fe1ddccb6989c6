#include "common/command.hpp"

#include "repnet/detail/platform/process.hpp"

namespace repnet::cli {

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

Option& Command::option(const NamedOption& shared) {
  Option& added = option("--" + std::string{shared.name}, std::string{shared.value_name},
                         shared.set, std::string{shared.help});
  added.is_repeatable = shared.is_repeatable;
  return added;
}

void Command::options_from(const OptionTable& table,
                           std::initializer_list<std::string_view> names) {
  for (const std::string_view wanted : names) option(*find_option(table, wanted));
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
  option(limit_option(target));
}

std::filesystem::path program_folder() {
  return platform::program_path().parent_path();
}

}  // namespace repnet::cli
