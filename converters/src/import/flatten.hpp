#pragma once

#include "import/liveries.hpp"
#include "import/parts.hpp"
#include "import/view.hpp"
#include "import/zones.hpp"

namespace repnet::convert {

struct FlatView {
  Mesh at_rest;
  std::map<SwitchIndex, Mesh> additions;  ///< As in SourceState.
};

/// The view as meshes with a primitive for each material of each part. The switches that it has are
/// added to the description, which must have its type.
[[nodiscard]] FlatView flatten(const View& view, const PartMap& parts, const ZoneMap& zones,
                               Painter& painter, Description& description);

/// Whether the node is there only while a switch is other than it is at rest.
[[nodiscard]] bool is_addition(const Node& node, const EntityType& type);

}  // namespace repnet::convert
