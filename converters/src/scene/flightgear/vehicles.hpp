#pragma once

#include <set>

#include "source/discovery.hpp"
#include "source/workspace.hpp"

namespace repnet::convert::flightgear {

struct Inventory {
  std::vector<FoundVehicle> vehicles;
  /// The files that are no vehicle of their own, because one of those has them or lists them.
  std::set<std::filesystem::path> accounted_for;
};

/// Sorts a database's XML files, and the models that they use, into vehicles. Paths are located().
[[nodiscard]] Inventory take_inventory(const std::vector<std::filesystem::path>& xml_files,
                                       const std::vector<std::filesystem::path>& models,
                                       const Workspace& workspace);

}  // namespace repnet::convert::flightgear
