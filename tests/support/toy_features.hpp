#pragma once

#include "repnet/representation.hpp"

namespace repnet::test {

/// A land vehicle of boxes with one of everything that follows an appearance, in two levels.
///
/// Its hull has a green image, which in winter is white, and then its "trim" is blue and not red.
/// A mobility kill hides its wheel, and a tent appears behind it. Its "lamp" glows with its head
/// lights, and its beacon flashes with its spot lights. Its hatch turns 90 degrees in 2 s, and its
/// ramp follows a clip 1 m backwards in 1 s. It has stations 1 to `stations`, on the ramp.
[[nodiscard]] Representation toy_carrier(const EntityType& type = {1, 1, 0, 2},
                                         std::uint32_t stations = 2);

/// A post 2 m tall whose top follows bone 1. Standing is still, walking takes the top 1 m forwards
/// and back in a stride of 2 m, kneeling lowers it 0.5 m, and dying lowers it 1.8 m in 1 s.
[[nodiscard]] Representation toy_person();

}  // namespace repnet::test
