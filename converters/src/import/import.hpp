#pragma once

#include "import/frame.hpp"
#include "repnet/convert/pack.hpp"

namespace repnet::convert {

/// A source, read and not yet coded.
struct Import {
  struct PartSource {
    std::string node;
    bool node_is_unique = true;  ///< Its name picks out this part, the whole of it and no other.
    bool pivot_is_guessed = false;
  };

  Vehicle vehicle;
  PackReport report;  ///< All but what only the coded representation can tell.
  std::filesystem::path model;
  Frame frame;
  std::vector<PartSource> parts;  ///< In the order of the description's.
};

/// Reads a model file or a vehicle.toml in this process, which a bad file can crash or hang.
/// @param folder What the source may read, besides the options' folders.
Result<Import> import_vehicle(const std::filesystem::path& source,
                              const std::filesystem::path& folder, const PackOptions& options);

/// The text of a vehicle.toml, to be saved in `folder`, that packs to the same vehicle.
[[nodiscard]] std::string describe_in_toml(const Import& imported, const PackOptions& options,
                                           const std::filesystem::path& folder);

}  // namespace repnet::convert
