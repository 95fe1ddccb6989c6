#pragma once

#include <span>
#include <string_view>

#include "font.hpp"
#include "repnet/model.hpp"

namespace repnet::ig {

/// `text` as decals, one at each of the vendor's places. If there are none it goes at the guessed
/// ones, in letters small enough to fit. With nothing to paint, the model has no triangles.
[[nodiscard]] Model paint_markings(std::span<const Marking> given, std::span<const Marking> guessed,
                                   std::string_view text, const Font& font);

}  // namespace repnet::ig
