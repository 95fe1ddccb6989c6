#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "repnet/error.hpp"

namespace repnet::convert {

/// The file's stem, without an ending that only says that it is intact: "t72" for t72_good.ive.
[[nodiscard]] std::string vehicle_name(const std::filesystem::path& model);

/// A source, and the files near it that could be packed but are taken not to be vehicles.
struct FoundVehicle {
  std::filesystem::path source;
  std::vector<std::filesystem::path> variants;  ///< They draw the same model files.
  std::vector<std::filesystem::path> spares;    ///< Unused, among its sub-models.
};

/// As find_sources(), with what each stands for.
Result<std::vector<FoundVehicle>> find_vehicles(const std::filesystem::path& folder);

}  // namespace repnet::convert
