#pragma once

#include "repnet/image.hpp"
#include "repnet/mesh.hpp"
#include "repnet/representation.hpp"

namespace repnet::test {

/// A closed box with flat faces, each of which shows the whole of its texture.
[[nodiscard]] Primitive toy_box(glm::vec3 min, glm::vec3 max, std::uint32_t material = 0);

/// A tank of boxes, coloured so that a picture tells what is drawn and how it stands.
///
/// The hull is 3 m wide, 1.5 m high and 6 m long. It is textured green at level 0 and plain yellow
/// at level 1, whose error is 0.5 m. The turret on it is blue, and the gun, which points forward,
/// is red. A cyan mast inside the hull rises with channel 3, "mast_height". The "destroyed" state
/// is a magenta hull alone. The intact state has an infrared skin of sRGB grey 200. The marking
/// goes in white on the right side.
[[nodiscard]] Representation toy_tank();

/// A vehicle of one state and one level.
[[nodiscard]] Representation toy_vehicle(const Mesh& mesh, const std::vector<Image>& textures = {},
                                         Description description = {},
                                         const std::vector<Image>& maps = {});

/// A grey square that faces forward, from (-1, 0, 0) to (1, 2, 0), whose material has this map.
/// Its second UVs mirror its first from left to right.
[[nodiscard]] Representation toy_panel(Material material, const Image& map);

}  // namespace repnet::test
