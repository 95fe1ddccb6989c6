#pragma once

#include <map>
#include <set>
#include <string>

#include "scene/source_maps.hpp"

namespace repnet::convert {

struct MtlMaterial {
  Material material;  ///< With no texture and no maps.
  /// Each map with the name of its file. Its `texture` is not set.
  std::vector<std::pair<std::string, SourceMap>> maps;
  std::set<std::string> unread;  ///< What it asks for that is not carried.
};

struct MtlLibrary {
  std::map<std::string, MtlMaterial, std::less<>> materials;
  bool tr_is_opacity = false;  ///< Its exporter writes "Tr 1" for opaque, against the custom.
};

/// Reads Wavefront's material format, with the usual extension for physically based materials.
/// What it cannot understand it passes over.
[[nodiscard]] MtlLibrary read_mtl(std::string_view text);

/// The look of a face that has no material, and of a material that gives no colour.
[[nodiscard]] Material plain_grey();

}  // namespace repnet::convert
