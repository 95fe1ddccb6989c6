#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "repnet/error.hpp"

namespace repnet::convert {

/// Runs a program with no shell, and stops it after `seconds`. If it fails, the cause is the last
/// line that it printed. Safe to call from several threads at once.
Result<> run_quietly(const std::filesystem::path& program, std::vector<std::string> arguments,
                     std::uint64_t seconds);

}  // namespace repnet::convert
