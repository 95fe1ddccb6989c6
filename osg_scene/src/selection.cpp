#include "repnet/scene/selection.hpp"

#include <fmt/core.h>

namespace repnet::scene {

Result<std::size_t> select_state(const Description& description, const Selection& selection) {
  if (!selection.state) return std::size_t{0};
  return description.find_state(*selection.state);
}

Result<std::size_t> select_level(std::span<const Level> levels, const Selection& selection) {
  const std::size_t level = selection.level.value_or(0);
  if (level < levels.size()) return level;
  return Error{.code = Errc::not_found,
               .cause = fmt::format("there is no level {}", level),
               .remedy = fmt::format("give a level from 0, the finest, to {}", levels.size() - 1)};
}

}  // namespace repnet::scene
