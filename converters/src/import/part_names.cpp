#include "import/part_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace repnet::convert {
namespace {

/// What artists put before the name of any piece of a vehicle, or of any bone.
constexpr std::string_view usual_prefixes =
    "car truck tank vehicle veh heli helicopter sm sk bone def jnt joint";

/// A road wheel is thin from side to side, or else it reaches down towards the ground, as a pair on
/// one axle does. Of the rest, one that two hands could hold steers, and a larger one is a spare.
const PartKind* kind_of_wheel(const Bounds& wheel, const Bounds& vehicle) {
  const glm::vec3 size = wheel.size();
  const bool is_aloft = wheel.min.y > vehicle.min.y + 0.2F * vehicle.size().y;
  if (!is_aloft || size.x < 0.9F * std::max(size.y, size.z)) {
    return kind_of_class(part_class::left_wheel);
  }
  return size.x < 0.3F * vehicle.size().x ? kind_of_class(part_class::steering_wheel) : nullptr;
}

}  // namespace

PartNames::PartNames(const View& view)
    : view_{&view}, own_words_{words_of(view.scene->file.stem().string())} {
  std::size_t hull = 0;
  float largest = 0;
  for (std::size_t i = 0; i < view.nodes.size(); ++i) {
    const Bulk own = view.own_bulk(i);
    if (own.triangles == 0 || own.span() <= largest) continue;
    hull = i;
    largest = own.span();
  }
  std::ranges::copy(words_of(view.scene->label(hull)), std::back_inserter(own_words_));
  // A kind is not the vehicle's name, or "rotor_hatch" would be a hatch wherever a rotor is widest.
  std::erase_if(own_words_, [](const std::string& word) { return kind_named(word) != nullptr; });
}

const PartKind* PartNames::kind_in(std::string_view name) const {
  if (const PartKind* kind = kind_named(name)) return kind;
  const Words words = words_of(name);
  for (auto first = words.begin(); first != words.end(); ++first) {
    const bool is_prefix = std::ranges::count(own_words_, *first) > 0 ||
                           among(*first, usual_prefixes) || whole_number(*first);
    if (!is_prefix) break;
    const std::string rest = fmt::to_string(fmt::join(first + 1, words.end(), " "));
    if (const PartKind* kind = kind_named(rest)) return kind;
  }
  // Whatever comes before it, "wheel_front_left" is one of a set.
  const auto noun = std::ranges::find_if(
      words, [](const std::string& word) { return among(word, "wheel tire tyre"); });
  const Words tail{noun, words.end()};
  const bool has_corner = any_among(tail, "fl fr rl rr bl br lf rf lr") ||
                          (any_among(tail, "left right l r") && any_among(tail, "front rear back"));
  if (!has_corner || any_among(words, "spare steering")) return nullptr;
  return kind_named(fmt::to_string(fmt::join(tail, " ")));
}

const PartKind* PartNames::kind_of(std::size_t node) const {
  const PartKind* const kind = kind_in(view_->scene->nodes[node].name);
  const Bounds& bounds = view_->bulk[node].bounds;
  if (kind == nullptr || bounds.empty()) return kind;
  if (kind->first_class == part_class::left_wheel)
    return kind_of_wheel(bounds, view_->bulk[0].bounds);
  // A rotor that is thin from side to side is at the tail, whatever it is called.
  const glm::vec3 size = bounds.size();
  const bool is_at_tail =
      kind->first_class == part_class::main_rotor && 2 * size.x < std::min(size.y, size.z);
  return is_at_tail ? kind_of_class(part_class::tail_rotor) : kind;
}

}  // namespace repnet::convert
