#pragma once

#include "repnet/error.hpp"
#include "repnet/host/scenario.hpp"

namespace repnet::host {

/// Reads a TOML scenario, as docs/hosting.md describes it. Models are relative to the file.
Result<Scenario> read_scenario(const std::filesystem::path& file);
Result<> write_scenario(const std::filesystem::path& file, const Scenario& scenario);

}  // namespace repnet::host
