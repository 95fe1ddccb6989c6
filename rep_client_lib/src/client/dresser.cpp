#include "client/dresser.hpp"

#include <algorithm>

#include "client/interest.hpp"

namespace repnet::client {
namespace {

std::shared_ptr<const Drawable>& slot_of(Entity& entity, Sensor sensor) {
  return sensor == Sensor::visual ? entity.drawable : entity.infrared;
}

Look at_level(Look look, std::size_t level) {
  look.level = level;
  return look;
}

/// The level on show, if it is of the representation, state and sensor of `look`.
std::optional<std::size_t> level_on_show(Entity& entity, const Look& look) {
  const auto& shown = slot_of(entity, look.sensor);
  if (shown && Look::of(*shown) == at_level(look, shown->level)) return shown->level;
  return std::nullopt;
}

bool holds(const lan::BlobSet& blobs, const Level& level) {
  return blobs.contains(level.mesh) && std::ranges::all_of(level.textures, [&](BlobIndex texture) {
           return blobs.contains(texture);
         });
}

}  // namespace

void Dresser::dress(Tracked& tracked, const lan::Holding& holding,
                    std::span<const Viewpoint> viewpoints, lan::BlobSet& wanted, Time now) {
  const Description& description = holding.root.description();
  const std::size_t state = description.state_for(tracked.entity.appearance);
  for (const Sensor sensor : {Sensor::visual, Sensor::infrared}) {
    const Look look{holding.root.checksum(), state, sensor};
    const std::vector<Level>& levels = levels_of(description, state, sensor);
    const std::optional<std::size_t> level =
        level_wanted(tracked.entity, description, state, sensor,
                     level_on_show(tracked.entity, look), viewpoints, now);
    if (!level && sensor == Sensor::infrared) {
      show(tracked, sensor, nullptr, now);
      continue;
    }
    // The coarser levels too: they cost a third more, and the vehicle sharpens as they come.
    for (std::size_t coarser = level.value_or(levels.size()); coarser < levels.size(); ++coarser) {
      wanted.insert(levels[coarser].mesh);
      for (const BlobIndex texture : levels[coarser].textures) wanted.insert(texture);
    }
    // Out of range nothing is asked for, but a first picture that is at hand is shown.
    approach(tracked, holding, at_level(look, level.value_or(levels.size() - 1)), now);
  }
  const lan::BlobSet assets = assets_wanted(tracked.entity, description, senses_, viewpoints, now);
  wanted |= assets;
  equip(tracked, drawables_.assets().prepare(holding.root, assets & holding.held));
}

void Dresser::approach(Tracked& tracked, const lan::Holding& holding, const Look& target,
                       Time now) {
  const std::vector<Level>& levels =
      levels_of(holding.root.description(), target.state, target.sensor);
  std::optional<Look> finest_held;
  std::optional<Look> coarsest_held;
  std::shared_ptr<const Drawable> finest_decoded;
  for (Look look = target; look.level < levels.size() && !finest_decoded; ++look.level) {
    finest_decoded = drawables_.find(look);
    if (!holds(holding.held, levels[look.level]) || !drawables_.is_feasible(look)) continue;
    if (!finest_held) finest_held = look;
    coarsest_held = look;
  }

  const std::optional<std::size_t> on_show = level_on_show(tracked.entity, target);
  const bool better_is_coming = finest_held && !drawables_.find(*finest_held);
  // Going from fine to less fine, do not dip to something coarse on the way.
  const bool would_dip =
      on_show && finest_decoded && *on_show < finest_decoded->level && better_is_coming;
  if (finest_decoded && !would_dip) show(tracked, target.sensor, finest_decoded, now);
  // With nothing to show yet, the quickest level goes first.
  if (finest_held)
    drawables_.prepare(holding.root, on_show || finest_decoded ? *finest_held : *coarsest_held);
}

void Dresser::undress(Tracked& tracked, Time now) {
  for (const Sensor sensor : {Sensor::visual, Sensor::infrared})
    show(tracked, sensor, nullptr, now);
  equip(tracked, nullptr);
}

void Dresser::equip(Tracked& tracked, std::shared_ptr<const Assets> assets) {
  if (tracked.entity.assets == assets) return;
  tracked.entity.assets = std::move(assets);
  mailbox_.note_change(tracked);
}

void Dresser::show(Tracked& tracked, Sensor sensor, std::shared_ptr<const Drawable> drawable,
                   Time now) {
  Entity& entity = tracked.entity;
  auto& slot = slot_of(entity, sensor);
  const bool stand_in =
      sensor == Sensor::visual ? drawable && tracked.is_stand_in : entity.stand_in;
  if (slot == drawable && entity.stand_in == stand_in) return;
  entity.stand_in = stand_in;
  drawables_.assign(slot, std::move(drawable), now);
  mailbox_.note_change(tracked);
  if (slot) mailbox_.add({now, DrawableChanged{entity.id, slot, tracked.is_stand_in}});
}

}  // namespace repnet::client
