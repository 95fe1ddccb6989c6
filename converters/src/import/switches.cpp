#include "import/switches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "import/comments.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

constexpr DamageSet intact = 0b0001;
constexpr DamageSet slight = 0b0010;
constexpr DamageSet moderate = 0b0100;
constexpr DamageSet destroyed = 0b1000;

/// One setting of a damage switch.
struct Choice {
  std::vector<std::size_t> nodes;
  std::string name;
  DamageSet damage = 0;
  std::string other_state;  ///< For one that the damage field does not select: "burning".

  [[nodiscard]] bool labelled() const { return damage != 0 || !other_state.empty(); }
};

struct DamageSwitch {
  std::size_t node = 0;
  std::vector<Choice> choices;
  bool commented = false;  ///< Its children list their values, so none is shown for the rest.
};

/// `sure` allows the words that mean a state only under a switch that is known to mean damage.
void label_by_name(Choice& choice, bool sure) {
  const Words words = words_of(choice.name);
  for (const std::string& word : words) {
    const std::string_view state = state_for_word(word).value_or("");
    if (state == "intact" || (sure && among(word, "none ok normal no"))) choice.damage = intact;
    if (state == "damaged" && choice.damage == 0) choice.damage = slight | moderate;
    if (state == "destroyed" || (sure && among(word, "total catastrophic bad"))) {
      choice.damage = destroyed;
    }
    if (among(state, "burning smoking")) choice.other_state = state;
    if (!sure) continue;
    if (among(word, "slight slightly light minor")) choice.damage = slight;
    if (among(word, "moderate heavy major")) choice.damage = moderate;
    if (word.starts_with("mobil")) choice.other_state = "mobility_kill";
    if (word.starts_with("firep")) choice.other_state = "firepower_kill";
  }
  if (!choice.other_state.empty()) choice.damage = 0;
}

/// CDB gives the percentage past which each next choice is shown. DIS has only two steps short of
/// destruction.
void label_by_percentage(std::vector<Choice>& choices, std::span<const double> thresholds) {
  // Some modellers also list where the first begins.
  if (thresholds.size() >= choices.size() && thresholds[0] == 0) thresholds = thresholds.subspan(1);
  for (Choice& choice : choices) choice = {choice.nodes, choice.name};
  choices.front().damage = intact;
  for (const auto& [damage, percentage] : {std::pair{slight, 33.4}, {moderate, 66.7}}) {
    const std::size_t passed = std::ranges::count_if(
        thresholds, [limit = percentage](double start) { return start <= limit; });
    choices[std::min(passed, choices.size() - 1)].damage |= damage;
  }
  choices.back().damage |= destroyed;
}

void label_by_order(std::vector<Choice>& choices) {
  choices.front().damage = intact;
  if (choices.size() > 1) choices.back().damage = destroyed;
  if (choices.size() > 2) choices[1].damage = slight;
  if (choices.size() > 2) choices[choices.size() - 2].damage |= moderate;
}

std::vector<Choice> choices_from_masks(const Node& node, const std::vector<std::size_t>& children) {
  std::vector<Choice> choices;
  for (const SwitchMask& mask : node.masks) {
    Choice& choice = choices.emplace_back(Choice{.name = mask.name});
    for (std::size_t i = 0; i < std::min(children.size(), mask.children.size()); ++i) {
      if (mask.children[i]) choice.nodes.push_back(children[i]);
    }
    label_by_name(choice, true);
  }
  return choices;
}

/// Whether the children's names alone show that they are one thing in several states. The
/// children of a plain group must be named for nothing but that, or alike but for that.
bool names_show_damage(const std::vector<Choice>& choices, bool is_switch) {
  const auto subject = [](const Choice& choice) {
    Words words = words_of(choice.name);
    std::erase_if(words, [](const std::string& word) { return state_for_word(word).has_value(); });
    return words;
  };
  return std::ranges::any_of(choices, [&](const Choice& harmed) {
    if (harmed.damage <= intact) return false;
    return is_switch || std::ranges::any_of(choices, [&](const Choice& whole) {
             return whole.damage <= intact && subject(whole) == subject(harmed) &&
                    (whole.damage == intact || !subject(whole).empty());
           });
  });
}

/// Leaves a plain group's other children alone, but for "hull" beside "hull_destroyed".
void keep_labelled(std::vector<Choice>& choices) {
  for (Choice& plain : choices) {
    if (plain.labelled()) continue;
    const bool has_twin = std::ranges::any_of(choices, [&](const Choice& harmed) {
      return harmed.damage > intact && names_show_damage({plain, harmed}, false);
    });
    if (has_twin) plain.damage = intact;
  }
  std::erase_if(choices, [](const Choice& choice) { return !choice.labelled(); });
}

std::optional<DamageSwitch> read_switch(const Scene& scene, std::size_t index) {
  const Node& node = scene.nodes[index];
  const std::vector<std::size_t> children = scene.children(index);
  if (children.empty() || node.kind == Node::Kind::flip_book || node.excluded) return {};
  const auto follows_a_field = [&](std::size_t child) { return !scene.nodes[child].rules.empty(); };
  const bool is_switch = node.kind == Node::Kind::choice;
  if (is_switch && std::ranges::any_of(children, follows_a_field)) return {};
  const Annotation annotation = read_annotation(node.comment);
  if (annotation.switches_damage == false) return {};

  DamageSwitch found{.node = index};
  std::vector<Choice>& choices = found.choices;
  for (const std::size_t child : children) {
    const Node& option = scene.nodes[child];
    choices.push_back({{child}, option.name, read_annotation(option.comment).damage});
    found.commented = found.commented || choices.back().labelled();
  }
  // "@dis state" also serves switches of lights and hatches, whose values are 0 and 1.
  const bool has_wreck =
      std::ranges::any_of(choices, [](const Choice& c) { return c.damage >= destroyed; });
  const bool sure = annotation.switches_damage.has_value() || has_wreck ||
                    (is_switch && any_among(words_of(node.name), "damage damaged dmg damagestate"));
  for (Choice& choice : choices) {
    if (!sure) choice.damage = 0;
    if (!choice.labelled()) label_by_name(choice, sure);
  }
  found.commented = found.commented && sure;
  if (!sure && !names_show_damage(choices, is_switch)) return {};

  if (node.masks.size() > 1 && std::ranges::none_of(choices, &Choice::labelled)) {
    choices = choices_from_masks(node, children);
  }
  // Names decide only if they account for every choice, or at least for some harm.
  if (!found.commented && !std::ranges::all_of(choices, &Choice::labelled)) {
    if (!annotation.damage_percentages.empty()) {
      label_by_percentage(choices, annotation.damage_percentages);
      return found;
    }
    if (std::none_of(choices.begin() + 1, choices.end(), std::mem_fn(&Choice::labelled)) &&
        choices.front().damage <= intact && choices.front().other_state.empty()) {
      label_by_order(choices);
      return found;
    }
  }
  if (!is_switch && !annotation.switches_damage) keep_labelled(choices);
  const bool has_intact =
      std::ranges::any_of(choices, [](const Choice& c) { return c.damage & intact; });
  const auto spare = std::ranges::find(choices, false, &Choice::labelled);
  if (!has_intact && spare != choices.end()) spare->damage = intact;
  for (Choice& choice : choices) {
    if (!choice.labelled() && found.commented) choice.other_state = choice.name;
  }
  return found;
}

template <class Wanted>
bool has_choice(const DamageSwitch& damage_switch, Wanted wanted) {
  return std::ranges::any_of(damage_switch.choices, wanted);
}

template <class Wanted>
void set_switch(const Scene& scene, const DamageSwitch& damage_switch, Wanted wanted,
                NodeSet& shown) {
  if (scene.nodes[damage_switch.node].kind == Node::Kind::choice) {
    for (const std::size_t child : scene.children(damage_switch.node)) shown[child] = false;
  }
  for (const bool on : {false, true}) {
    for (const Choice& choice : damage_switch.choices) {
      if (on && !wanted(choice)) continue;
      for (const std::size_t node : choice.nodes) shown[node] = on;
    }
  }
}

/// A switch with no choice for a value keeps the one for less damage.
std::array<NodeSet, 4> nodes_by_damage(const Scene& scene, std::span<const DamageSwitch> switches) {
  std::array<NodeSet, 4> shown;
  for (std::size_t value = 0; value < shown.size(); ++value) {
    shown.at(value) = value == 0 ? scene.as_saved() : shown.at(value - 1);
    const auto wanted = [&](const Choice& choice) { return (choice.damage >> value & 1) != 0; };
    const auto offers = [&](const DamageSwitch& each) { return has_choice(each, wanted); };
    if (value > 0 && std::ranges::none_of(switches, offers)) continue;
    for (const DamageSwitch& each : switches) {
      if (value == 0 || each.commented || offers(each))
        set_switch(scene, each, wanted, shown.at(value));
    }
  }
  return shown;
}

}  // namespace

bool is_damage_switch(const Scene& scene, std::size_t node) {
  return read_switch(scene, node).has_value();
}

std::vector<SwitchState> states_from_switches(const Scene& scene) {
  std::vector<DamageSwitch> switches;
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (auto found = read_switch(scene, i)) switches.push_back(*std::move(found));
  }
  if (switches.empty()) return {{State::named("intact"), "", scene.as_saved()}};

  const std::string origin = fmt::format("switch '{}'", scene.label(switches.front().node));
  const std::array<NodeSet, 4> shown = nodes_by_damage(scene, switches);
  std::vector<SwitchState> states{{State::named("intact"), origin, shown[0]}};
  if (shown[1] != shown[0] && shown[1] != shown[2]) {
    State state = State::named("damaged");
    state.name = "slightly_damaged";
    state.when = {{appearance::damage_mask, appearance::slight_damage}};
    states.push_back({state, origin, shown[1]});
  }
  if (shown[2] != shown[0]) {
    State state = State::named("damaged");
    if (shown[1] != shown[2]) state.when = {{appearance::damage_mask, appearance::moderate_damage}};
    states.push_back({state, origin, shown[2]});
  }
  // A look that serves for moderate damage too is still the modeller's wreck.
  const bool has_wreck = std::ranges::any_of(switches, [](const DamageSwitch& each) {
    return has_choice(each, [](const Choice& choice) { return choice.damage >= destroyed; });
  });
  if (shown[3] != shown[2] || (has_wreck && shown[3] != shown[0])) {
    states.push_back({State::named("destroyed"), origin, shown[3]});
  }

  for (const DamageSwitch& each : switches) {
    for (const Choice& choice : each.choices) {
      if (choice.other_state.empty()) continue;
      const auto same = [&](const SwitchState& s) { return s.state.name == choice.other_state; };
      auto state = std::ranges::find_if(states, same);
      if (state == states.end()) {
        state = states.insert(state, {State::named(choice.other_state), origin, shown[0]});
      }
      const auto wanted = [&](const Choice& c) { return c.other_state == choice.other_state; };
      set_switch(scene, each, wanted, state->shown);
    }
  }
  return states;
}

}  // namespace repnet::convert
