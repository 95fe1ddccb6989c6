#pragma once

#include "repnet/description.hpp"
#include "scene/scene.hpp"

namespace repnet::convert {

/// One state of a vehicle, as a choice of a scene's nodes.
struct SwitchState {
  State state;
  std::string origin;  ///< The switch that it came from; empty if there is none.
  NodeSet shown;       ///< Each node's own flag.
};

[[nodiscard]] bool is_damage_switch(const Scene& scene, std::size_t node);

/// The states that the scene's damage switches give; "intact" is always there, and first. Other
/// switches stay as they were saved.
[[nodiscard]] std::vector<SwitchState> states_from_switches(const Scene& scene);

}  // namespace repnet::convert
