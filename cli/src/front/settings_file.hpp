#pragma once

#include "common/command.hpp"

namespace repnet::cli {

/// Adds --settings, a TOML file whose keys are the options that the command has so far, with _ for
/// -. The positional argument's key is `files`. The command line overrides the file.
void add_settings_option(Command& command);

}  // namespace repnet::cli
