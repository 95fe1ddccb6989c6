#pragma once

#include <span>
#include <string_view>

#include "font.hpp"
#include "repnet/model.hpp"

namespace repnet::ig {

/// `text` as decals, one at each place. A model with no triangles if there is nothing to paint.
[[nodiscard]] Model paint_markings(std::span<const Marking> places, std::string_view text,
                                   const Font& font);

}  // namespace repnet::ig
