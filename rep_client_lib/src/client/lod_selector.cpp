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

/// What is on show, if it is of the representation, state and sensor of `key`.
const Drawable* on_show(Entity& entity, const DrawableKey& key) {
  const auto& shown = slot_of(entity, key.sensor);
  const bool is_alike =
      shown && shown->root.checksum() == key.checksum && shown->state == key.state;
  return is_alike ? shown.get() : nullptr;
}

bool is_sharper(const Drawable& one, const Drawable& other) {
  if (one.level != other.level) return one.level < other.level;
  return other.max_image_side > 0 &&
         (one.max_image_side == 0 || one.max_image_side > other.max_image_side);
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
                         std::span<const Viewpoint> viewpoints, Needs& needs, Time now) {
  const Description& description = partial.root.description();
  Entity& entity = record.entity;
  // The appearance of a model that was loaded by its checksum alone is in the model's own terms.
  if (record.is_loaded() && entity.type == EntityType{})
    entity.type = description.conditions_type();
  const std::uint32_t bits = with_gear_in_travel(entity, description, now);
  Depiction depiction = depict(description, entity.type, bits);
  if (description.states[depiction.state].fallen && is_falling(entity, description, now))
    depiction.state = 0;

  bool is_seen = false;
  for (const Sensor sensor : {Sensor::visual, Sensor::infrared}) {
    DrawableKey key{partial.root.checksum(), depiction.state, sensor};
    if (sensor == Sensor::visual) key.configuration = depiction.configuration;
    const Drawable* const shown = on_show(entity, key);
    const std::optional<LevelWanted> wanted = level_wanted(
        record.located(), description, key.state, sensor,
        shown != nullptr ? std::optional{shown->level} : std::nullopt, viewpoints, now);
    is_seen = is_seen || wanted;
    if (!wanted && sensor == Sensor::infrared) {
      show(record, sensor, nullptr, now);
      continue;
    }
    const std::size_t coarsest = key.coarsest(description);
    if (!wanted) {
      // Out of range nothing is asked for, but a first picture that is at hand is shown.
      approach(record, partial, {key, {coarsest, whole_image_side}}, now);
      continue;
    }
    const bool needs_textured = key.configuration.appearance && coarsest > 0;
    const std::size_t level = std::min(wanted->level, needs_textured ? coarsest - 1 : coarsest);
    pursue(record, partial, key.at_level(level, description), wanted->pixel_m, needs, now);
  }
  if (record.carrier != nullptr) return;

  lan::BlobSet assets = assets_wanted(entity, description, senses_, viewpoints, now);
  if (is_seen && !description.states[depiction.state].fallen) {
    const std::uint32_t own_bits =
        appearance::translate(bits, entity.type, description.conditions_type());
    for (const BlobIndex clip : clips_for(description, own_bits)) assets.insert(clip);
  }
  needs.basic |= assets;
  set_assets(record, drawables_.assets().prepare(partial.root, assets & partial.held));
}

void LodSelector::pursue(EntityRecord& record, const lan::PartialRepresentation& partial,
                         const DrawableKey& wanted, double pixel_m, Needs& needs, Time now) {
  const Description& description = partial.root.description();
  const std::size_t coarsest = wanted.coarsest(description);
  const std::optional<MemoryPlanner::Grant> grant = planner_.ask(partial.root, wanted, pixel_m);
  // Until the next plan, which is a moment away, it keeps what it has.
  const Target target{wanted, grant.value_or(MemoryPlanner::Grant{coarsest, whole_image_side}),
                      pixel_m};
  DrawableKey granted = wanted.at_level(target.grant.level, description);
  granted.max_image_side = target.grant.image_side;
  const auto [goal, is_first] = needs.goals.try_emplace(granted);
  if (is_first) {
    goal->second = drawables_.sizes().reduced(partial.root, granted, target.grant.image_side);
    // The coarser levels too: they cost a third more, and the vehicle sharpens as they come.
    for (std::size_t level = target.grant.level; level <= coarsest; ++level) {
      (level + 1 >= coarsest ? needs.basic : needs.finer) |=
          blobs_of(wanted.at_level(level, description), description, senses_);
    }
  }

  const Drawable* const before = on_show(record.entity, wanted);
  if (before != nullptr && DrawableKey::of(*before) == goal->second) {
    record.awaited.at(at(wanted.sensor)).reset();
    show(record, wanted.sensor, slot_of(record.entity, wanted.sensor), now);
  } else if (grant || before == nullptr) {
    approach(record, partial, target, now);
  }

  const Drawable* const shown = on_show(record.entity, wanted);
  const DrawableKey seen =
      shown != nullptr ? DrawableKey::of(*shown) : wanted.at_level(coarsest, description);
  needs.screen_error = target.grant.is_nearest
                           ? std::numeric_limits<double>::infinity()
                           : std::max(needs.screen_error, screen_error(description, seen, pixel_m));
}

LodSelector::Survey LodSelector::survey(const lan::PartialRepresentation& partial,
                                        const Target& target) {
  const Description& description = partial.root.description();
  const std::size_t coarsest = target.look.coarsest(description);
  const auto key_at = [&](std::size_t level, std::uint32_t side) {
    return drawables_.sizes().reduced(partial.root, target.look.at_level(level, description), side);
  };
  Survey found;
  for (std::size_t level = target.grant.level; level <= coarsest && !found.finest_decoded;
       ++level) {
    const DrawableKey key = key_at(level, target.grant.image_side);
    if (drawables_.is_broken(key)) continue;
    found.finest_decoded = drawables_.store().find(key);
    if (!found.finest_decoded && !partial.held.includes(blobs_of(key, description, senses_))) {
      found.is_arriving = true;
      continue;
    }
    if (!found.finest_held) found.finest_held = key;
    found.coarsest_held = key;
    if (level + 1 != coarsest || found.finest_decoded) continue;
    const std::uint32_t side = images_by_range_ ? modest_image_side : whole_image_side;
    found.first_textured = key_at(level, std::min(side, target.grant.image_side));
    found.finest_decoded = drawables_.store().find(*found.first_textured);
  }
  return found;
}

/// A decode is not stopped when the viewpoint moves, so it may end with what is no longer wanted.
void LodSelector::show_awaited(EntityRecord& record, const Target& target, Time now) {
  std::optional<DrawableKey>& awaited = record.awaited.at(at(target.look.sensor));
  if (!awaited || drawables_.is_under_way(*awaited)) return;
  const auto decoded = drawables_.store().find(*std::exchange(awaited, std::nullopt));
  const Drawable* const shown = on_show(record.entity, target.look);
  if (decoded && shown != nullptr && decoded->root.checksum() == target.look.checksum &&
      decoded->state == shown->state && decoded->configuration == target.look.configuration &&
      is_sharper(*decoded, *shown)) {
    show(record, target.look.sensor, decoded, now);
  }
}

/// If the next drawable cannot fit beside the one on show: a light one to show in between.
std::optional<DrawableKey> LodSelector::way_round(const Survey& found, const Target& target,
                                                  const Description& description) const {
  if (!found.finest_held || !drawables_.is_blocked(*found.finest_held)) return std::nullopt;
  if (found.first_textured && !drawables_.is_blocked(*found.first_textured))
    return found.first_textured;
  return target.look.at_level(target.look.coarsest(description), description);
}

void LodSelector::approach(EntityRecord& record, const lan::PartialRepresentation& partial,
                           const Target& target, Time now) {
  const Description& description = partial.root.description();
  const Sensor sensor = target.look.sensor;
  const std::size_t coarsest = target.look.coarsest(description);
  const Survey found = survey(partial, target);
  const std::shared_ptr<const Drawable>& best = found.finest_decoded;
  const bool is_best_decoded = best && found.finest_held == DrawableKey::of(*best);
  if (is_best_decoded) record.awaited.at(at(sensor)).reset();
  show_awaited(record, target, now);
  const std::optional<DrawableKey> between = way_round(found, target, description);

  // The coarsest level would be no nearer to a new configuration than what is on show.
  const bool better_is_coming = (found.finest_held && !is_best_decoded) ||
                                (found.is_arriving && best && best->level == coarsest &&
                                 target.look.configuration.appearance);
  // Going from fine to less fine, do not dip to something coarse on the way.
  const Drawable* shown = on_show(record.entity, target.look);
  const bool would_dip = shown != nullptr && best && is_sharper(*shown, *best) && better_is_coming;
  const auto light = between ? drawables_.store().find(*between) : nullptr;
  if (light || (best && !would_dip)) show(record, sensor, light ? light : best, now);
  if (!found.finest_held || is_best_decoded) return;

  shown = on_show(record.entity, target.look);
  const bool is_untextured = shown == nullptr || shown->level == coarsest;
  const DrawableCache::Urgency urgency{
      is_untextured, target.grant.is_nearest,
      shown != nullptr ? screen_error(description, DrawableKey::of(*shown), target.pixel_m) : 0};
  // With nothing to show yet, the quickest level goes first.
  DrawableKey next = shown == nullptr ? *found.coarsest_held : *found.finest_held;
  if (shown != nullptr && is_untextured && !between) next = found.first_textured.value_or(next);
  if (between && !light) drawables_.request(partial.root, *between, urgency, shown);
  drawables_.request(partial.root, next, urgency, shown);
  std::optional<DrawableKey>& awaited = record.awaited.at(at(sensor));
  if (!awaited) awaited = next;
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
  drawables_.store().assign(slot, std::move(drawable), now);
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
