#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "repnet/detail/option_table.hpp"

namespace repnet::cli {

struct Option {
  std::string names;       ///< "-o,--output", or "FILE" for a positional argument.
  std::string value_name;  ///< Empty for a flag or a positional argument.
  std::string help;
  Setter set;
  std::string group;  ///< A heading in --help.
  bool is_flag = false;
  bool is_required = false;
  bool is_repeatable = false;

  Option& required() {
    is_required = true;
    return *this;
  }
  Option& repeatable() {
    is_repeatable = true;
    return *this;
  }
};

/// A subcommand, as plain data. CLI11 is slow to compile, so one file alone includes it.
struct Command {
  std::string name;
  std::string summary;
  std::string example;  ///< Closes --help.
  std::list<Option> options;
  std::function<Result<>()> run;          ///< An error is printed and gives exit status 1.
  std::function<Result<>()> check_usage;  ///< If set, runs first. An error gives exit status 2.
  std::string program;  ///< If set, this program beside our own gets the arguments instead.
  std::function<int()> exit_status;  ///< If set, it gives the status after a run with no error.

  Option& argument(std::string placeholder, Setter set, std::string help);
  Option& option(std::string names, std::string value_name, Setter set, std::string help);
  Option& option(const NamedOption& shared);
  /// @pre The table has each of these.
  void options_from(const OptionTable& table, std::initializer_list<std::string_view> names);
  Option& flag(std::string names, bool& target, std::string help);
  /// Adds --limit NAME=VALUE.
  void limits(Limits& target);
};

/// Parses the arguments and runs the chosen command. Returns the exit status: 0 done, 1 failed,
/// 2 bad usage.
[[nodiscard]] int run_program(std::span<const Command> commands, int argc, char** argv);

/// The folder that holds the running program.
[[nodiscard]] std::filesystem::path program_folder();

}  // namespace repnet::cli
