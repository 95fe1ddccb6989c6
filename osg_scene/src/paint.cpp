#include "paint.hpp"

#include <algorithm>

#include "repnet/appearance_fields.hpp"
#include "repnet/composition.hpp"
#include "repnet/try.hpp"

namespace repnet::scene {
namespace {

/// Makes the conditions of the chosen item hold always, and those of the others never.
template <class Item>
void force(std::vector<Item>& items, std::optional<std::size_t> chosen) {
  for (std::size_t i = 0; i < items.size(); ++i) items[i].when.assign(i == chosen ? 1 : 0, {});
}

}  // namespace

Result<Model> PaintedLevel::decode(const Paint& paint) const {
  Description forced = representation.description();
  force(forced.liveries, paint.livery);
  force(forced.lights, paint.light);
  std::vector<SwitchIndex> adding;
  for (std::uint32_t i = 0; with_every_switch && i < forced.switches.size(); ++i) {
    forced.switches[i].when = {{}};
    const auto serves = [&](const Switch::Geometry& geometry) {
      return std::ranges::count(geometry.states, state) > 0;
    };
    if (std::ranges::any_of(forced.switches[i].geometry, serves)) adding.push_back(SwitchIndex{i});
  }

  const Composition composition{
      forced, {state, {appearance::at_rest(forced.conditions_type())}}, level};
  const std::vector<const Level*> levels = composition.levels();
  const auto decode_and_mark = [&](const Level& piece) -> Result<Model> {
    REPNET_TRY(Model model, decode_level(representation, piece, limits, images));
    // The body is first, and the switches' additions follow it in their order.
    const std::size_t position = std::ranges::find(levels, &piece) - levels.begin();
    if (position == 0 || position > adding.size()) return model;
    Mesh mesh = *model.mesh;
    for (Primitive& primitive : mesh.primitives) primitive.shown_by = adding[position - 1];
    model.mesh = std::make_shared<const Mesh>(std::move(mesh));
    return model;
  };
  return composition.build(decode_and_mark, limits);
}

}  // namespace repnet::scene
