#pragma once

#include <filesystem>
#include <optional>

#include "source/workspace.hpp"

namespace repnet::convert::flightgear {

/// The file or folder that XML in the folder `from` means by `name`: a path from there, or from
/// FlightGear's root, which may be any folder above. Unlike Workspace::find(), it never goes by the
/// last name alone, because every aircraft has its own "pilot.xml" and "light.ac".
Result<std::filesystem::path> locate(std::string_view name, const std::filesystem::path& from,
                                     const Workspace& workspace);

/// The file at the path `name` from `folder` itself, in any case, if the workspace permits it.
[[nodiscard]] std::optional<std::filesystem::path> locate_in(const std::filesystem::path& folder,
                                                             std::string_view name,
                                                             const Workspace& workspace);

}  // namespace repnet::convert::flightgear
