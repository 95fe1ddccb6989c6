#include <fmt/format.h>

#include "repnet/description.hpp"

namespace repnet {

State State::named(std::string name) {
  using namespace appearance;
  State state{.name = std::move(name)};
  const auto select = [&state](std::int32_t priority, std::vector<Condition> when) {
    state.priority = priority;
    state.when = std::move(when);
  };
  // A burning wreck is still a wreck, so "destroyed" outranks "burning".
  if (state.name == "destroyed") select(60, {{damage_mask, destroyed}});
  if (state.name == "burning") select(50, {{flaming, flaming}});
  if (state.name == "damaged")
    select(40, {{damage_mask, slight_damage}, {damage_mask, moderate_damage}});
  if (state.name == "firepower_kill") select(30, {{firepower_kill, firepower_kill}});
  if (state.name == "mobility_kill") select(20, {{mobility_kill, mobility_kill}});
  if (state.name == "smoking") select(10, {{smoking, smoking}});
  return state;
}

std::size_t Description::state_for(std::uint32_t appearance_bits) const noexcept {
  std::optional<std::size_t> chosen;
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (!any_holds(states[i].when, appearance_bits)) continue;
    if (!chosen || states[i].priority > states[*chosen].priority) chosen = i;
  }
  return chosen.value_or(0);
}

Result<std::size_t> Description::find_state(std::string_view state_name) const {
  std::string names;
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (states[i].name == state_name) return i;
    names += (i == 0 ? "" : ", ") + states[i].name;
  }
  return Error{.code = Errc::not_found,
               .cause = fmt::format("there is no state named '{}'", state_name),
               .remedy = "choose one of " + names};
}

}  // namespace repnet
