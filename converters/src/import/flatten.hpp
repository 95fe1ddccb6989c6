#pragma once

#include "import/palette.hpp"
#include "import/parts.hpp"
#include "import/zones.hpp"

namespace repnet::convert {

/// The view as one mesh, with a primitive for each material of each part.
[[nodiscard]] Mesh flatten(const View& view, const PartMap& parts, const ZoneMap& zones,
                           Palette& palette);

}  // namespace repnet::convert
