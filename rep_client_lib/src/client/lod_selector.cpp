#include "client/lod_selector.hpp"

#include <algorithm>

#include "client/interest.hpp"

namespace repnet::client {
namespace {

std::shared_ptr<const Drawable>& slot_of(Entity& entity, Sensor sensor) {
  return sensor == Sensor::visual ? entity.drawable : entity.infrared;
}

DrawableKey at_level(DrawableKey key, std::size_t level) {
  key.level = level;
  return key;
}

/// The level on show, if it is of the representation, state and sensor of `key`.
std::optional<std::size_t> level_on_show(Entity& entity, const DrawableKey& key) {
  const auto& shown = slot_of(entity, key.sensor);
  if (shown && DrawableKey::of(*shown) == at_level(key, shown->level)) return shown->level;
  return std::nullopt;
}

lan::BlobSet blobs_of(const Level& level, const Senses& senses) {
  lan::BlobSet blobs;
  blobs.insert(level.mesh);
  for (const BlobIndex image : level.images(senses.maps)) blobs.insert(image);
  return blobs;
}

}  // namespace

void LodSelector::select(EntityRecord& record, const lan::PartialRepresentation& partial,
                         std::span<const Viewpoint> viewpoints, lan::BlobSet& wanted, Time now) {
  const Description& description = partial.root.description();
  const std::size_t state = description.state_for(record.entity.appearance);
  for (const Sensor sensor : {Sensor::visual, Sensor::infrared}) {
    const DrawableKey key{partial.root.checksum(), state, sensor};
    const std::vector<Level>& levels = levels_of(description, state, sensor);
    const std::optional<std::size_t> level =
        level_wanted(record.entity, description, state, sensor, level_on_show(record.entity, key),
                     viewpoints, now);
    if (!level && sensor == Sensor::infrared) {
      show(record, sensor, nullptr, now);
      continue;
    }
    // The coarser levels too: they cost a third more, and the vehicle sharpens as they come.
    for (std::size_t coarser = level.value_or(levels.size()); coarser < levels.size(); ++coarser) {
      wanted |= blobs_of(levels[coarser], senses_);
    }
    // Out of range nothing is asked for, but a first picture that is at hand is shown.
    approach(record, partial, at_level(key, level.value_or(levels.size() - 1)), now);
  }
  const lan::BlobSet assets = assets_wanted(record.entity, description, senses_, viewpoints, now);
  wanted |= assets;
  set_assets(record, drawables_.assets().prepare(partial.root, assets & partial.held));
}

void LodSelector::approach(EntityRecord& record, const lan::PartialRepresentation& partial,
                           const DrawableKey& target, Time now) {
  const std::vector<Level>& levels =
      levels_of(partial.root.description(), target.state, target.sensor);
  std::optional<DrawableKey> finest_held;
  std::optional<DrawableKey> coarsest_held;
  std::shared_ptr<const Drawable> finest_decoded;
  for (DrawableKey key = target; key.level < levels.size() && !finest_decoded; ++key.level) {
    finest_decoded = drawables_.find(key);
    if (!partial.held.includes(blobs_of(levels[key.level], senses_)) ||
        !drawables_.is_feasible(key))
      continue;
    if (!finest_held) finest_held = key;
    coarsest_held = key;
  }

  const std::optional<std::size_t> on_show = level_on_show(record.entity, target);
  const bool better_is_coming = finest_held && !drawables_.find(*finest_held);
  // Going from fine to less fine, do not dip to something coarse on the way.
  const bool would_dip =
      on_show && finest_decoded && *on_show < finest_decoded->level && better_is_coming;
  if (finest_decoded && !would_dip) show(record, target.sensor, finest_decoded, now);
  // With nothing to show yet, the quickest level goes first.
  if (finest_held)
    drawables_.prepare(partial.root, on_show || finest_decoded ? *finest_held : *coarsest_held);
}

void LodSelector::clear(EntityRecord& record, Time now) {
  for (const Sensor sensor : {Sensor::visual, Sensor::infrared}) show(record, sensor, nullptr, now);
  set_assets(record, nullptr);
}

void LodSelector::set_assets(EntityRecord& record, std::shared_ptr<const Assets> assets) {
  if (record.entity.assets == assets) return;
  record.entity.assets = std::move(assets);
  mailbox_.note_change(record);
}

void LodSelector::show(EntityRecord& record, Sensor sensor,
                       std::shared_ptr<const Drawable> drawable, Time now) {
  Entity& entity = record.entity;
  auto& slot = slot_of(entity, sensor);
  const bool stand_in = sensor == Sensor::visual ? drawable && record.is_stand_in : entity.stand_in;
  if (slot == drawable && entity.stand_in == stand_in) return;
  entity.stand_in = stand_in;
  drawables_.assign(slot, std::move(drawable), now);
  mailbox_.note_change(record);
  if (slot) mailbox_.add({now, DrawableChanged{entity.id, slot, record.is_stand_in}});
}

}  // namespace repnet::client
