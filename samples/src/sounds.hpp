#pragma once

#include <filesystem>
#include <string_view>

#include "repnet/error.hpp"

namespace repnet::samples {

/// Synthesises the WAV files that the sample's vehicle.toml names.
Result<> write_sounds(std::string_view sample, const std::filesystem::path& folder);

}  // namespace repnet::samples
