#include "import/comments.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>

#include "import/part_kinds.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

/// A parameter type is a class plus a metric, and some modellers write that.
std::optional<std::uint32_t> class_in(std::string_view text) {
  if (const std::optional<unsigned> code = whole_number(trim(text))) return *code - *code % 32;
  const Result<std::uint32_t> named = parse_part_class(text);
  return named ? std::optional{*named} : std::nullopt;
}

/// Reads "0,1,2", "0-2" or "slight moderate".
DamageSet damage_in(std::string_view text) {
  constexpr std::array<std::string_view, 4> names{"0 none intact good", "1 slight damaged",
                                                  "2 moderate damaged", "3 destroyed"};
  DamageSet damage = 0;
  for (const std::string_view item : split(text, ",; \t")) {
    const bool is_range = item.size() == 3 && item[1] == '-';
    for (int value = 0; value < 4; ++value) {
      const bool within = is_range && item[0] <= '0' + value && '0' + value <= item[2];
      if (within || among(item, names.at(value))) damage |= static_cast<DamageSet>(1 << value);
    }
  }
  return damage;
}

void read_directive(std::string_view line, Annotation& annotation) {
  const std::vector<std::string_view> words = split(line, " \t=:");
  if (words.size() < 2 || words[0] != "dis") return;
  const std::string_view rest = line.substr(words[1].end() - line.begin());
  if (words[1] == "state") {
    annotation.damage |= damage_in(rest);
    for (const std::string_view item : split(rest, ",; \t=:")) {
      const std::optional<unsigned> first = whole_number(item.substr(0, item.find('-')));
      const std::optional<unsigned> last = whole_number(item.substr(item.find('-') + 1));
      for (unsigned value = first.value_or(0); first && value <= last && value < 16; ++value)
        annotation.state_values.push_back(value);
    }
  }
  if (words[1] == "switch") annotation.switch_name = rest;
  if (words[1] == "switch") annotation.switches_damage = rest.find("damage") != std::string::npos;
  if (words[1].starts_with("articulated")) {
    annotation.is_part = true;
    const std::size_t code = words.size() > 2 && words[2] == "part" ? 3 : 2;
    if (code < words.size()) annotation.part_class = class_in(words[code]);
  }
}

std::optional<glm::dvec3> rates_in(const pugi::xml_node& freedom) {
  const auto rate = [&](const char* axis) {
    const double value = freedom.child(axis).attribute("rate").as_double();
    return std::abs(value) < 1e9 ? value : 0;
  };
  if (!freedom.first_child()) return std::nullopt;
  return glm::dvec3{rate("x"), rate("y"), rate("z")};
}

/// OGC CDB volume 6: points, switches and articulations.
void read_cdb(std::string_view xml, Annotation& annotation) {
  pugi::xml_document document;
  document.load_buffer(xml.data(), xml.size(), pugi::parse_default | pugi::parse_fragment,
                       pugi::encoding_utf8);
  const auto element = [&](std::string_view name) {
    return document.find_node([&](const pugi::xml_node& node) {
      const std::string_view full = node.name();
      return full.substr(full.find(':') + 1) == name;
    });
  };
  if (const pugi::xml_node part = element("articulation")) {
    annotation.is_part = true;
    annotation.part_class = class_in(part.attribute("id").value());
    annotation.turn_rates_deg = rates_in(part.child("rotation"));
    for (const char* other : {"translation", "scaling"}) {
      const glm::dvec3 rates = rates_in(part.child(other)).value_or(glm::dvec3{0});
      annotation.has_other_rates = annotation.has_other_rates || rates != glm::dvec3{0};
    }
  }
  annotation.point = trim(element("point").attribute("name").value());
  if (const pugi::xml_node choice = element("switch")) {
    annotation.switch_name = choice.attribute("name").value();
    annotation.switches_damage = annotation.switch_name == "damage_state";
  }
  for (const std::string_view level : split(element("damage_level").child_value(), ", \t\r\n")) {
    std::from_chars(level.begin(), level.end(), annotation.damage_percentages.emplace_back());
  }
}

}  // namespace

Annotation read_annotation(std::string_view comment) {
  Annotation annotation;
  const std::string text = to_lower(comment);
  for (const std::string_view line : split(text, "\r\n")) {
    const std::size_t first = line.find('@');
    if (first == std::string_view::npos) continue;
    for (const std::string_view directive : split(line.substr(first), "@")) {
      read_directive(directive, annotation);
    }
  }
  if (const std::size_t start = text.find("<cdb:"); start != std::string::npos) {
    read_cdb(std::string_view{text}.substr(start), annotation);
  }
  return annotation;
}

}  // namespace repnet::convert
