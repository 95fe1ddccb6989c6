#include "import/zones.hpp"

#include <algorithm>

#include "source/names.hpp"

namespace repnet::convert {

bool claims_surfaces(const ZoneSetting& zone) noexcept {
  // Beside a mask, the materials say what it is painted over.
  return !zone.nodes.list.empty() || (!zone.materials.list.empty() && !zone.mask);
}

ZoneMap::ZoneMap(std::span<const ZoneSetting> zones, const Scene& scene) : zones_{zones} {
  for (const ZoneSetting& zone : zones) {
    NodeSet& named = nodes_.emplace_back(scene.nodes.size(), zone.nodes.list.empty());
    for (const std::string& pattern : zone.nodes.list) {
      for (const std::size_t top : scene.matching(pattern)) {
        for (std::size_t node = top; node < scene.nodes[top].end; ++node) named[node] = true;
      }
    }
  }
}

std::optional<ZoneIndex> ZoneMap::zone_of(std::size_t node, const Material& material) const {
  const auto matches = [&](const std::string& pattern) {
    return glob_match(pattern, material.name);
  };
  for (std::size_t i = zones_.size(); i-- > 0;) {
    const ZoneSetting& zone = zones_[i];
    const Words& materials = zone.materials.list;
    if (claims_surfaces(zone) && nodes_[i][node] &&
        (materials.empty() || zone.mask || std::ranges::any_of(materials, matches))) {
      return static_cast<ZoneIndex>(i);
    }
  }
  return std::nullopt;
}

}  // namespace repnet::convert
