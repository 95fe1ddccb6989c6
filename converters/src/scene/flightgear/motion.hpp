#pragma once

#include "scene/flightgear/piece.hpp"

namespace repnet::convert::flightgear {

/// The group for a rotate, spin or translate animation of `objects` in `model`. It is placed as
/// when the vehicle is parked, and has a motion if a joint can stand for the animation.
[[nodiscard]] Piece moving_group(const Property& animation, const Words& objects, Piece& model);

/// Adds the joints of `inner` to `outer`, if one part can have them all.
bool merge_motions(Motion& outer, const Motion& inner);

}  // namespace repnet::convert::flightgear
