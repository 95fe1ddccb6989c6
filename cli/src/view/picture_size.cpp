#include <fmt/format.h>

#include "repnet/ig/portrait.hpp"
#include "repnet/text.hpp"
#include "view/commands.hpp"

namespace repnet::cli {

Result<PictureSize> PictureSize::parse(std::string_view text) {
  constexpr std::uint32_t min_side = 16;
  constexpr std::uint32_t max_side = ig::PortraitOptions::max_side;
  const std::string lower = to_lower(text);
  const std::size_t cross = lower.find('x');
  PictureSize size;
  if (cross != std::string::npos && into(size.width, min_side, max_side)(lower.substr(0, cross)) &&
      into(size.height, min_side, max_side)(lower.substr(cross + 1))) {
    return size;
  }
  return Error{.cause = fmt::format("'{}' cannot be used", text),
               .remedy = fmt::format("give a width and a height from {} to {}, as in 1280x800",
                                     min_side, max_side)};
}

}  // namespace repnet::cli
