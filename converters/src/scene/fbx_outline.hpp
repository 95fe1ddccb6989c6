#pragma once

#include "scene/fbx_records.hpp"
#include "scene/node_details.hpp"

namespace repnet::convert {

/// The models under the root, each before its children: whether each is visible, its range in a
/// LOD group, and any geometry of it that is not a mesh.
[[nodiscard]] std::vector<NodeDetails> outline_fbx(const FbxRecords& fbx);

}  // namespace repnet::convert
