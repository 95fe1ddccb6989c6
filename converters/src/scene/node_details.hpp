#pragma once

#include "scene/scene.hpp"

namespace repnet::convert {

/// What a file says about one node, and Assimp does not pass on.
struct NodeDetails {
  std::string name;
  std::string comment;
  bool shown = true;
  Distances distances;
  std::optional<float> crease_angle_deg;
  std::string unsupported;           ///< As in Node.
  std::vector<std::string> dropped;  ///< As in Node.
};

}  // namespace repnet::convert
