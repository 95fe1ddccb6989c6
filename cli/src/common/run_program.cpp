#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstring>

#include "common/command.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/detail/platform/process.hpp"
#include "repnet/path_text.hpp"

namespace repnet::cli {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;

int fail(const Error& error) {
  fmt::print(stderr, "repnet: {}\n", error.message());
  return exit_failed;
}

/// Replaces this process, as git runs its subcommands. Returns only on failure.
int hand_over(const Command& command, std::vector<std::string> arguments) {
  const std::filesystem::path path = program_folder() / command.program;
  const int failure = platform::become_program(path, std::move(arguments));
  return fail({.code = Errc::not_found,
               .file = to_text(path),
               .cause = fmt::format("'{}' needs this program, which cannot be run ({})",
                                    command.name, std::strerror(failure)),
               .remedy = "install the repnet-tools package"});
}

void add_option(CLI::App& app, const Option& option) {
  if (option.is_flag) {
    CLI::Option* flag = app.add_flag_callback(
        option.names, [&] { static_cast<void>(option.set("")); }, option.help);
    if (!option.group.empty()) flag->group(option.group);
    return;
  }
  const auto set_all = [&option](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (const Result<> set = option.set(value); !set) {
        throw CLI::ValidationError{option.names, set.error().message()};
      }
    }
    return true;
  };
  CLI::Option* added = app.add_option(option.names, set_all, option.help);
  added->type_name(option.value_name)->required(option.is_required);
  if (!option.group.empty()) added->group(option.group);
  if (!option.is_repeatable) return;
  added->take_all();
  // A repeated option takes one value each time, or it would swallow the arguments after it.
  if (added->get_positional()) added->expected(option.is_required ? 1 : 0, -1)->allow_extra_args();
}

const Command* named(std::span<const Command> commands, std::string_view name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  return found == commands.end() ? nullptr : &*found;
}

}  // namespace

int run_program(std::span<const Command> commands, int argc, char** argv) {
  name_options_as_flags();
  std::vector<std::string> arguments = platform::start_program({argv, argv + argc});
  if (!arguments.empty()) arguments.erase(arguments.begin());
  const Command* chosen = arguments.empty() ? nullptr : named(commands, arguments.front());
  if (chosen != nullptr && !chosen->program.empty()) return hand_over(*chosen, arguments);

  CLI::App app{"Vehicles in a DIS exercise bring their own models.", "repnet"};
  app.set_version_flag("--version", "repnet " REPNET_VERSION);
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // Or on Windows a path that starts with / would be one.
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    if (!command.example.empty()) subcommand->footer("Example:\n  " + command.example);
    for (const Option& option : command.options) add_option(*subcommand, option);
  }

  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));  // It takes them last first.
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    const std::string prefix = chosen != nullptr ? chosen->name + " " : "";
    fail({.cause = error.what(), .remedy = fmt::format("see 'repnet {}--help'", prefix)});
    return exit_bad_usage;
  }
  if (chosen == nullptr) {
    fmt::print(stderr, "{}", app.help());
    return exit_bad_usage;
  }

  if (const Result<> usage = chosen->check_usage ? chosen->check_usage() : Result<>{}; !usage) {
    fail(usage.error());
    return exit_bad_usage;
  }

  try {
    const Result<> outcome = chosen->run();
    if (!outcome) return fail(outcome.error());
    return chosen->exit_status ? chosen->exit_status() : 0;
  } catch (const std::exception& error) {
    return fail({.cause = error.what(), .remedy = "check the free memory and the output's space"});
  }
}

}  // namespace repnet::cli
