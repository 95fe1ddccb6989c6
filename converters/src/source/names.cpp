#include "source/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"

namespace repnet::convert {

std::optional<unsigned> whole_number(std::string_view text) {
  unsigned value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

bool glob_match(std::string_view pattern, std::string_view name) {
  const std::string wanted = folded(pattern);
  const std::string text = folded(name);
  std::size_t p = 0;
  std::size_t star = std::string::npos;
  std::size_t resume = 0;
  for (std::size_t t = 0; t < text.size();) {
    if (p < wanted.size() && wanted[p] == '*') {
      star = p++;
      resume = t;
    } else if (p < wanted.size() && (wanted[p] == '?' || wanted[p] == text[t])) {
      ++p;
      ++t;
    } else if (star != std::string::npos) {
      p = star + 1;
      t = ++resume;
    } else {
      return false;
    }
  }
  return wanted.find_first_not_of('*', p) == std::string::npos;
}

std::string quoted_list(std::span<const std::string> names) {
  constexpr std::size_t most = 6;
  std::string list;
  for (const std::string& name : names.first(std::min(most, names.size()))) {
    list += fmt::format("{}'{}'", list.empty() ? "" : ", ", name);
  }
  return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

std::optional<std::string_view> state_for_word(std::string_view word) {
  constexpr std::array<std::string_view, 5> synonyms{
      "intact good healthy undamaged",
      "damaged dmg dam dmgd",
      "destroyed dest destr dead wreck wrecked killed",
      "burning flaming",
      "smoking",
  };
  for (const std::string_view list : synonyms) {
    if (among(word, list)) return list.substr(0, list.find(' '));
  }
  return std::nullopt;
}

std::string_view fields_for_name(std::string_view name) {
  // The words of one noun run together. Those that are part of another noun come after it.
  constexpr auto nouns_and_fields = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"blackoutbrake", "blackout_brake_lights"},
      {"blackout", "blackout_lights"},
      {"headlight headlamp", "head_lights landing_lights"},
      {"brakelight brakelamp stoplight", "brake_lights"},
      {"taillight taillamp rearlight", "tail_lights navigation_lights running_lights"},
      {"landinglight taxilight heloslanding", "landing_lights head_lights"},
      {"beacon strobe anticollision", "anti_collision_lights ir_strobe running_lights"},
      {"formation", "formation_lights"},
      {"navlight navigation positionlight runninglight portlight stbdlight masthead sternlight",
       "navigation_lights running_lights tail_lights"},
      {"spotlight searchlight floodlight", "spot_lights"},
      {"interiorlight cabinlight domelight", "interior_lights"},
      {"flashlight torch", "flashlight"},
      {"afterburner reheat augmentation", "afterburner"},
      {"mobility", "mobility_kill"},
      {"firepower", "firepower_kill"},
      {"camouflage camo", "camouflage_type"},
      {"cargodoor", "cargo_doors"},
      {"canopy", "canopy"},
      {"hatch hatche", "hatch"},
      {"ramp", "ramp cargo_doors"},
      {"tent", "tent"},
      {"launcher", "launcher"},
      {"periscope", "periscope"},
      {"snorkel", "snorkel"},
      {"gear undercarriage", "gear_down"},
  });
  const Words words = words_of(name);
  Words nouns;
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (std::string noun : {words[i], i == 0 ? "" : words[i - 1] + words[i]}) {
      if (noun.ends_with('s')) noun.pop_back();
      nouns.push_back(std::move(noun));
    }
  }
  for (const auto& [known, fields] : nouns_and_fields) {
    if (any_among(nouns, known)) return fields;
  }
  return {};
}

}  // namespace repnet::convert
