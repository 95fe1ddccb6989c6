#pragma once

#include "repnet/representation.hpp"

namespace repnet::test {

/// The toy tank with a masked zone, sounds, effects and a radar table.
[[nodiscard]] Representation sensed_tank(bool has_broken_sound = false);

}  // namespace repnet::test
