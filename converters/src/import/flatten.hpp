#pragma once

#include "import/image_cache.hpp"
#include "import/parts.hpp"
#include "import/zones.hpp"

namespace repnet::convert {

/// The view as one mesh, with a primitive for each material of each part.
[[nodiscard]] Mesh flatten(const View& view, const PartMap& parts, const ZoneMap& zones,
                           ImageCache& image_cache);

}  // namespace repnet::convert
