#pragma once

#include <filesystem>
#include <string>

namespace repnet::convert {

/// A file that vehicle.toml names.
struct FileSetting {
  std::string name;
  std::filesystem::path folder;  ///< That of vehicle.toml.
  std::string where;
};

}  // namespace repnet::convert
