#include "repnet/scene/selection.hpp"

#include <fmt/format.h>
#include "repnet/try.hpp"

namespace repnet::scene {

Result<std::size_t> select_state(const Description& description, const Selection& selection) {
  if (!selection.state) return std::size_t{0};
  return description.find_state(*selection.state);
}

Result<Depiction> select_depiction(const Description& description, const Selection& selection) {
  Depiction depiction;
  if (selection.appearance)
    depiction = depict(description, description.conditions_type(), *selection.appearance);
  if (selection.state) {
    REPNET_TRY(depiction.state, select_state(description, selection));
    depiction.configuration.fallen = false;
  }
  return depiction;
}

Result<std::size_t> select_level(std::span<const Level> levels, const Selection& selection) {
  const std::size_t level = selection.level.value_or(0);
  if (level < levels.size()) return level;
  return Error{.code = Errc::not_found,
               .cause = fmt::format("there is no level {}", level),
               .remedy = fmt::format("give a level from 0, the finest, to {}", levels.size() - 1)};
}

}  // namespace repnet::scene
