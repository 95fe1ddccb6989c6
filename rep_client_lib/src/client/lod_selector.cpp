#include "client/lod_selector.hpp"

#include <algorithm>

#include "client/interest.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/skin.hpp"
#include "repnet/still.hpp"

namespace repnet::client {
namespace {

std::shared_ptr<const Drawable>& slot_of(Entity& entity, Sensor sensor) {
  return sensor == Sensor::visual ? entity.drawable : entity.infrared;
}

DrawableKey at_level(DrawableKey key, std::size_t level, std::size_t level_count) {
  key.level = level;
  // The coarsest level has only its default look, so all that would differ from it share one.
  if (level + 1 == level_count) key.configuration.appearance.reset();
  return key;
}

/// The level on show, if it is of the representation, state and sensor of `key`.
std::optional<std::size_t> level_on_show(Entity& entity, const DrawableKey& key) {
  const auto& shown = slot_of(entity, key.sensor);
  if (shown && shown->root.checksum() == key.checksum && shown->state == key.state)
    return shown->level;
  return std::nullopt;
}

lan::BlobSet blobs_of(const DrawableKey& key, const Description& description,
                      const Senses& senses) {
  lan::BlobSet blobs;
  for (const BlobIndex blob : key.composition(description).blobs(senses.maps)) blobs.insert(blob);
  return blobs;
}

/// Whether a person died so lately that the clip of the fall is still playing, or on its way.
bool is_falling(const Entity& entity, const Description& description, Time now) {
  constexpr double allowance_s = 0.5;
  const Posture* fall = nearest_posture(description.postures, "dead");
  if (fall == nullptr) return false;
  double lasts_s = allowance_s;
  if (entity.assets && entity.assets->animations.contains(fall->clip))
    lasts_s += entity.assets->animations.at(fall->clip)->duration_s();
  return std::ranges::any_of(entity.history.appearances, [&](const auto& past) {
    return posture_in(past.bits) != "dead" && to_seconds(now - past.until) < lasts_s;
  });
}

/// Gear that a switch hides when it is up must stay in sight while it travels there.
std::uint32_t with_gear_in_travel(const Entity& entity, const Description& description, Time now) {
  const std::uint32_t bits = entity.shown_appearance();
  if (!entity.type.is_aircraft() || (bits & appearance::gear_down) != 0) return bits;
  float travel_s = 0;
  for (const Part& part : description.parts) {
    for (const Joint& joint : part.joints) {
      if (part.dis_class == part_class::landing_gear && !joint.goals.empty())
        travel_s = std::max(travel_s, joint.travel_s);
    }
  }
  const bool was_down = std::ranges::any_of(entity.history.appearances, [&](const auto& past) {
    return (past.bits & appearance::gear_down) != 0 && to_seconds(now - past.until) < travel_s;
  });
  return was_down ? bits | appearance::gear_down : bits;
}

}  // namespace

void LodSelector::select(EntityRecord& record, const lan::PartialRepresentation& partial,
                         std::span<const Viewpoint> viewpoints, lan::BlobSet& wanted, Time now) {
  const Description& description = partial.root.description();
  Entity& entity = record.entity;
  const std::uint32_t bits = with_gear_in_travel(entity, description, now);
  Depiction depiction = depict(description, entity.type, bits);
  if (description.states[depiction.state].fallen && is_falling(entity, description, now))
    depiction.state = 0;

  bool is_seen = false;
  for (const Sensor sensor : {Sensor::visual, Sensor::infrared}) {
    DrawableKey key{partial.root.checksum(), depiction.state, sensor};
    if (sensor == Sensor::visual) key.configuration = depiction.configuration;
    const std::size_t count = levels_of(description, key.state, sensor).size();
    std::optional<std::size_t> level =
        level_wanted(record.located(), description, key.state, sensor, level_on_show(entity, key),
                     viewpoints, now);
    if (!level && sensor == Sensor::infrared) {
      show(record, sensor, nullptr, now);
      continue;
    }
    is_seen = is_seen || level;
    if (level && key.configuration.appearance && count > 1) level = std::min(*level, count - 2);

    // The coarser levels too: they cost a third more, and the vehicle sharpens as they come.
    for (std::size_t coarser = level.value_or(count); coarser < count; ++coarser)
      wanted |= blobs_of(at_level(key, coarser, count), description, senses_);
    // Out of range nothing is asked for, but a first picture that is at hand is shown.
    approach(record, partial, at_level(key, level.value_or(count - 1), count), now);
  }
  if (record.carrier != nullptr) return;

  lan::BlobSet assets = assets_wanted(entity, description, senses_, viewpoints, now);
  if (is_seen && !description.states[depiction.state].fallen) {
    const std::uint32_t own_bits =
        appearance::translate(bits, entity.type, description.conditions_type());
    for (const BlobIndex clip : clips_for(description, own_bits)) assets.insert(clip);
  }
  wanted |= assets;
  set_assets(record, drawables_.assets().prepare(partial.root, assets & partial.held));
}

void LodSelector::approach(EntityRecord& record, const lan::PartialRepresentation& partial,
                           const DrawableKey& target, Time now) {
  const Description& description = partial.root.description();
  const std::size_t count = levels_of(description, target.state, target.sensor).size();
  std::optional<DrawableKey> finest_held;
  std::optional<DrawableKey> coarsest_held;
  std::shared_ptr<const Drawable> finest_decoded;
  bool is_arriving = false;
  for (std::size_t level = target.level; level < count && !finest_decoded; ++level) {
    const DrawableKey key = at_level(target, level, count);
    finest_decoded = drawables_.find(key);
    if (!drawables_.is_feasible(key)) continue;
    if (!partial.held.includes(blobs_of(key, description, senses_))) {
      is_arriving = true;
      continue;
    }
    if (!finest_held) finest_held = key;
    coarsest_held = key;
  }

  const std::optional<std::size_t> on_show = level_on_show(record.entity, target);
  // The coarsest level would be no nearer to a new configuration than what is on show.
  const bool better_is_coming =
      (finest_held && !drawables_.find(*finest_held)) ||
      (is_arriving && finest_decoded && finest_decoded->level + 1 == count &&
       target.configuration.appearance);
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
  if (record.carrier != nullptr) return list_stores(*record.carrier);
  mailbox_.note_change(record);
  if (slot) mailbox_.add({now, DrawableChanged{entity.id, slot, record.is_stand_in}});
}

void LodSelector::list_stores(EntityRecord& carrier) {
  bool has_changed = false;
  for (CarriedStore& store : carrier.entity.stores) {
    const auto record = std::ranges::find(carrier.stores, store.type,
                                          [](const EntityRecord& one) { return one.entity.type; });
    if (record == carrier.stores.end()) continue;
    const CarriedStore current{store.station, store.type, record->entity.drawable,
                               record->entity.stand_in};
    has_changed |= std::exchange(store, current) != current;
  }
  if (has_changed) mailbox_.note_change(carrier);
}

}  // namespace repnet::client
