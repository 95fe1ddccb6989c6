#include "field_switches.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "repnet/try.hpp"

namespace repnet::scene {
namespace {

using appearance::Field;

/// The fields that hold these bits. A bit that has no name is a flag of its own.
std::vector<Field> fields_under(std::uint32_t mask, const EntityType& type) {
  std::vector<Field> fields;
  for (const Field& field : appearance::fields_of(type)) {
    if ((field.mask & mask) == 0) continue;
    fields.push_back(field);
    mask &= ~field.mask;
  }
  for (; mask != 0; mask &= mask - 1) {
    const int bit = std::countr_zero(mask);
    fields.push_back(
        {fmt::format("bit_{}", bit), 1U << bit, {{"false", {0}}, {"true", {1U << bit}}}});
  }
  return fields;
}

/// The field's bits for each of its values, from 0 up.
std::vector<std::uint32_t> patterns_of(const Field& field) {
  std::vector<std::uint32_t> patterns{0};
  while (patterns.back() != field.mask)
    patterns.push_back((patterns.back() - field.mask) & field.mask);
  return patterns;
}

/// `shown` has a node, or null, for each of the field's values.
osg::ref_ptr<osgSim::MultiSwitch> make_field_switch(const Field& field,
                                                    const std::vector<osg::Node*>& shown,
                                                    std::uint32_t at_rest) {
  const std::vector<std::uint32_t> patterns = patterns_of(field);
  osg::ref_ptr<osgSim::MultiSwitch> choice = new osgSim::MultiSwitch;
  choice->setName("sw_" + field.name);
  choice->addDescription("@dis switch " + field.name);

  std::vector<osg::Node*> children;
  for (std::size_t first = 0; first < shown.size(); ++first) {
    if (shown[first] == nullptr || std::ranges::count(children, shown[first]) > 0) continue;
    children.push_back(shown[first]);
    std::vector<std::size_t> values;
    for (std::size_t value = first; value < shown.size(); ++value) {
      if (shown[value] == shown[first]) values.push_back(value);
    }
    const osg::ref_ptr<osg::Group> child = new osg::Group;
    child->setName(field.value_in(patterns[first]).name);
    child->addDescription(fmt::format("@dis state {}", fmt::join(values, ",")));
    child->addChild(shown[first]);
    choice->addChild(child);
  }
  for (unsigned value = 0; value < shown.size(); ++value) {
    osgSim::MultiSwitch::ValueList mask;
    for (const osg::Node* child : children) mask.push_back(child == shown[value]);
    choice->setValueList(value, mask);
    choice->setValueName(value, field.value_in(patterns[value]).name);
    if (patterns[value] == (at_rest & field.mask)) choice->setActiveSwitchSet(value);
  }
  return choice;
}

}  // namespace

std::uint32_t bits_read(std::span<const Condition> conditions) {
  std::uint32_t mask = 0;
  for (const Condition& condition : conditions) mask |= condition.mask;
  return mask;
}

bool fits_switches(const Description& description) {
  constexpr int most_bits = 8;
  constexpr std::size_t most_paints = 256;  // Each takes a decode of every level.
  std::vector<std::uint32_t> choices{0};    // The first is of the livery.
  for (const Livery& livery : description.liveries) choices[0] |= bits_read(livery.when);
  for (const Switch& one : description.switches) choices.push_back(bits_read(one.when));
  std::map<std::string_view, std::uint32_t> by_lens;
  std::size_t glowing = 0;
  for (const Light& light : description.lights) {
    choices.push_back(bits_read(light.when));
    for (const std::string& lens : light.materials) by_lens[lens] |= choices.back();
    if (!light.materials.empty()) ++glowing;
  }
  for (const auto& [lens, mask] : by_lens) choices.push_back(mask);

  const auto is_small = [&](std::uint32_t mask) {
    int bits = 0;
    for (const Field& field : fields_under(mask, description.conditions_type()))
      bits += std::popcount(field.mask);
    return bits <= most_bits;
  };
  return std::ranges::all_of(choices, is_small) &&
         (description.liveries.size() + 1) * (glowing + 1) <= most_paints;
}

bool follows_fields(const Description& description, const Selection& selection) {
  // One level of one state is what people convert to formats that would draw every child of a
  // switch at once.
  return !selection.appearance && !(selection.state && selection.level) &&
         fits_switches(description);
}

Result<osg::Node*> FieldSwitches::choose(std::uint32_t mask, const Show& show) {
  return choose(fields_under(is_fixed_ ? 0 : mask, type_), appearance::at_rest(type_), show);
}

Result<osg::Node*> FieldSwitches::show_when(std::span<const Condition> when, osg::Node* node) {
  return choose(bits_read(when), [&](std::uint32_t bits) -> Result<osg::Node*> {
    return any_holds(when, bits) ? node : nullptr;
  });
}

Result<osg::Node*> FieldSwitches::choose(std::span<const Field> fields, std::uint32_t bits,
                                         const Show& show) {
  if (fields.empty()) return show(bits);
  const Field& field = fields.front();
  std::vector<osg::Node*> shown;
  for (const std::uint32_t pattern : patterns_of(field)) {
    REPNET_TRY(shown.emplace_back(),
               choose(fields.subspan(1), (bits & ~field.mask) | pattern, show));
  }
  if (std::ranges::adjacent_find(shown, std::not_equal_to{}) == shown.end()) return shown.front();
  osg::ref_ptr<osgSim::MultiSwitch>& choice = switches_[{field.mask, shown}];
  if (!choice) choice = make_field_switch(field, shown, appearance::at_rest(type_));
  return choice.get();
}

}  // namespace repnet::scene
