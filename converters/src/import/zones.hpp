#pragma once

#include <span>

#include "import/signature_settings.hpp"
#include "scene/scene.hpp"

namespace repnet::convert {

/// Which zone claims each surface of a scene. Of several, the last does.
class ZoneMap {
 public:
  ZoneMap(std::span<const ZoneSetting> zones, const Scene& scene);

  [[nodiscard]] std::optional<ZoneIndex> zone_of(std::size_t node, const Material& material) const;

 private:
  std::span<const ZoneSetting> zones_;
  std::vector<NodeSet> nodes_;  ///< For each zone, the nodes that it names and all below them.
};

/// Whether the zone takes whole surfaces by their nodes or materials.
[[nodiscard]] bool claims_surfaces(const ZoneSetting& zone) noexcept;

}  // namespace repnet::convert
