#pragma once

#include <string>
#include <vector>

#include "repnet/error.hpp"

namespace repnet::cli {

/// Runs one of the programs beside our own, with no shell, and waits for it. Its standard error is
/// ours, and so is its standard output unless it is to be `quiet`.
Result<> run_beside(std::string_view program, std::vector<std::string> arguments, bool quiet);

}  // namespace repnet::cli
