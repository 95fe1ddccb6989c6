#pragma once

#include "repnet/convert/vehicle.hpp"

namespace repnet::convert {

/// A burnt look of this state: the same meshes under small dark images, which are added to
/// `images`. Where that would leave much bare or shining, its materials are charred too.
[[nodiscard]] SourceState charred(const SourceState& intact, std::vector<SourceImage>& images);

}  // namespace repnet::convert
