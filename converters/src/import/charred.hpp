#pragma once

#include "repnet/convert/vehicle.hpp"

namespace repnet::convert {

/// A burnt look for these levels. Where textures cover most of the vehicle it is the same meshes
/// under small dark images, which are added to `images`, and so costs few bytes.
[[nodiscard]] std::vector<Mesh> charred(std::vector<Mesh> levels, std::vector<SourceImage>& images);

}  // namespace repnet::convert
