#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "repnet/representation.hpp"
#include "repnet/scene/selection.hpp"

namespace repnet::scene {

/// The records in which a .flt has its triangles.
enum class FltGeometry : std::uint8_t {
  meshes,  ///< Triangle strips, with instances for all that repeats.
  faces,   ///< A face for each triangle and no instances: larger, but every reader knows them.
};

struct SideFile {
  std::string name;  ///< With no folder.
  Bytes content;
};

/// A model file that is not yet on disk, and the files that belong beside it.
struct Draft {
  Bytes content;
  std::vector<SideFile> beside;
};

/// The vehicle in the format that the path's ending names: .glb holds one level of one state; .osgb
/// and .flt hold all that the selection leaves. Nothing is written, and equal inputs give equal
/// bytes.
Result<Draft> draft_export(const Representation& representation, const std::filesystem::path& path,
                           const Selection& selection = {}, const Limits& limits = {},
                           FltGeometry geometry = FltGeometry::meshes);

/// Writes that draft, with the textures of a .flt beside it. A failure leaves no new file.
Result<> export_vehicle(const Representation& representation, const std::filesystem::path& path,
                        const Selection& selection = {}, const Limits& limits = {},
                        FltGeometry geometry = FltGeometry::meshes);

/// What a vehicle has and an export of it lacks. Each is a phrase, such as "its sounds".
struct Omissions {
  struct Visible {
    std::string what;
    std::string remedy;
  };

  std::vector<Visible> visible;    ///< These change how it looks or moves.
  std::vector<std::string> other;  ///< No format here has a place for these.
};

[[nodiscard]] Omissions omissions_of(const Description& description,
                                     const std::filesystem::path& path,
                                     const Selection& selection = {});

}  // namespace repnet::scene
