#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstring>

#include "common/command.hpp"
#include "repnet/detail/option_name.hpp"

namespace repnet::cli {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;

int fail(const Error& error) {
  fmt::print(stderr, "repnet: {}\n", error.message());
  return exit_failed;
}

/// Replaces this process, as git runs its subcommands. Returns only on failure.
int hand_over(const Command& command, char** argv) {
  std::string path = program_folder() / command.program;
  argv[0] = path.data();
  ::execv(path.c_str(), argv);
  return fail({.code = Errc::not_found,
               .file = path,
               .cause = fmt::format("'{}' needs this program, which cannot be run ({})",
                                    command.name, std::strerror(errno)),
               .remedy = "install the repnet-tools package"});
}

void add_option(CLI::App& app, const Option& option) {
  if (option.is_flag) {
    app.add_flag_callback(option.names, [&] { static_cast<void>(option.set("")); }, option.help);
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
  const Command* chosen = argc > 1 ? named(commands, argv[1]) : nullptr;
  if (chosen != nullptr && !chosen->program.empty()) return hand_over(*chosen, argv);

  CLI::App app{"Vehicles in a DIS exercise bring their own models.", "repnet"};
  app.set_version_flag("--version", "repnet " REPNET_VERSION);
  app.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    if (!command.example.empty()) subcommand->footer("Example:\n  " + command.example);
    for (const Option& option : command.options) add_option(*subcommand, option);
  }

  try {
    app.parse(argc, argv);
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
    return outcome ? 0 : fail(outcome.error());
  } catch (const std::exception& error) {
    return fail({.cause = error.what(), .remedy = "check the free memory and the output's space"});
  }
}

}  // namespace repnet::cli
