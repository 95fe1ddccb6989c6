#include "client/remote_objects.hpp"

#include <fmt/format.h>

#include "repnet/try.hpp"

namespace repnet::client {
namespace {

/// After this, an older stamp is put down to a new owner or a restarted clock, and is believed.
constexpr Duration longest_reordering = std::chrono::seconds{2};

void note_fault(RemoteObjects::Changes& changes, Result<> outcome) {
  if (changes.outcome) changes.outcome = std::move(outcome);
}

}  // namespace

RemoteObjects::Changes RemoteObjects::reflect(const std::string& name,
                                              const rpr::Values& attributes, ByteView tag,
                                              Time valid) {
  Changes changes;
  if (!objects_.contains(name)) {
    changes.outcome =
        limits_.check(&Limits::entities, objects_.size() + 1, "the number of objects").in(name);
    if (!changes.outcome) return changes;
  }
  Object& object = objects_[name];
  const std::optional<std::uint32_t> stamp = rpr::decode_tag(tag);
  for (const auto& [attribute, value] : attributes) {
    // Each has an order of its own: a late update may hold the only news of the damage.
    if (stamp && object.is_late(attribute, *stamp, valid)) continue;
    if (const Result<> taken = object.take(attribute, value, numbering_, valid); !taken)
      note_fault(changes, taken.error().in(fmt::format("{} of {}", attribute, name)));
  }
  if (!object.id || !object.type || !object.spatial) return changes;

  if (object.claimed != object.id) {
    release(name, object, changes);
    claim(name, object, changes);
  }
  if (claimants_.at(*object.id).back() == name) changes.reports.push_back(object.whole_report());
  return changes;
}

RemoteObjects::Changes RemoteObjects::remove(const std::string& name) {
  Changes changes;
  if (auto removed = objects_.extract(name)) release(name, removed.mapped(), changes);
  return changes;
}

std::optional<dis::EntityId> RemoteObjects::id_of(const std::string& name) const {
  const auto found = objects_.find(name);
  return found != objects_.end() ? found->second.claimed : std::nullopt;
}

void RemoteObjects::claim(const std::string& name, Object& object, Changes& changes) {
  std::vector<std::string>& claimants = claimants_[*object.id];
  if (!claimants.empty()) {
    note_fault(changes, Error{Errc::conflict, name,
                              fmt::format("it has the ID {}, as has {}, which it now hides",
                                          to_string(*object.id), claimants.back()),
                              "give each federate a site and an application of its own"});
  }
  claimants.push_back(name);
  object.claimed = object.id;
}

void RemoteObjects::release(const std::string& name, Object& object, Changes& changes) {
  const std::optional<dis::EntityId> id = std::exchange(object.claimed, std::nullopt);
  if (!id) return;
  std::vector<std::string>& claimants = claimants_.at(*id);
  const bool was_shown = claimants.back() == name;
  std::erase(claimants, name);
  if (claimants.empty()) {
    claimants_.erase(*id);
    changes.removed = id;
  } else if (was_shown) {
    changes.reports.push_back(objects_.at(claimants.back()).whole_report());
  }
}

void RemoteObjects::set_ids(dis::Shot& shot, const rpr::ShotNames& names) const {
  const auto id = [this](const std::string& name) { return id_of(name).value_or(dis::EntityId{}); };
  shot.shooter = id(names.shooter);
  shot.target = id(names.target);
  shot.round = id(names.round);
  const dis::EntityId issuer = id(names.issuer);
  shot.event = {issuer.site, issuer.application, shot.event.entity};
}

bool RemoteObjects::Object::is_late(const std::string& attribute, std::uint32_t stamp, Time valid) {
  Stamp& last = stamps.try_emplace(attribute, Stamp{stamp, valid}).first->second;
  const Duration later = rpr::time_between(last.value, stamp).value_or(Duration::zero());
  if (later < Duration::zero() && abs(valid - last.taken) < longest_reordering) return true;
  last = {stamp, valid};
  return false;
}

Result<> RemoteObjects::Object::take(std::string_view attribute, ByteView value,
                                     const dis::Numbering& numbering, Time valid) {
  if (attribute == "Spatial") return take_spatial(value, valid);
  if (attribute == "ArticulatedParametersArray") return take_parameters(value, numbering, valid);
  if (attribute == "EntityIdentifier") {
    REPNET_TRY(id, rpr::decode_entity_id(value));
  } else if (attribute == "EntityType") {
    REPNET_TRY(type, rpr::decode_entity_type(value));
  } else if (attribute == "AlternateEntityType") {
    REPNET_TRY(report.alternative_type, rpr::decode_entity_type(value));
  } else if (attribute == "ForceIdentifier") {
    REPNET_TRY(report.force, rpr::decode_force(value));
  } else if (attribute == "Marking") {
    REPNET_TRY(report.marking, rpr::decode_marking(value));
  } else {
    return appearance.take(attribute, value);
  }
  return {};
}

// In these two, a value that is the same as before keeps its time. A host may answer a late joiner
// with what it last sent, and every subscriber hears that answer.

Result<> RemoteObjects::Object::take_parameters(ByteView value, const dis::Numbering& numbering,
                                                Time valid) {
  REPNET_TRY(rpr::ParameterArray array, rpr::decode_parameters(value));
  if (array != parameters) {
    parameters = std::move(array);
    report.set_records(parameters.parts, numbering);
    report.attached = parameters.attached;
    report.parts_time = valid;
  }
  if (!parameters.is_cut_short) return {};
  return Error{.code = Errc::malformed,
               .cause = "it ends inside an element, so only the whole ones were kept",
               .remedy = "have its federate send elements of 20 bytes, with no count"};
}

Result<> RemoteObjects::Object::take_spatial(ByteView value, Time valid) {
  REPNET_TRY(const rpr::Spatial next, rpr::decode_spatial(value));
  if (next == spatial) return {};
  // Parts move at their rates only while the entity is not frozen.
  const bool was_frozen = spatial && spatial->is_frozen;
  if (next.is_frozen && !was_frozen) {
    const auto elapsed_s =
        static_cast<float>(to_seconds(valid - report.parts_time.value_or(valid)));
    for (PartValue& part : report.parts) part.value += part.rate * elapsed_s;
  }
  if (next.is_frozen || was_frozen) report.parts_time = valid;
  spatial = next;
  report.motion_time = valid;
  return {};
}

EntityReport RemoteObjects::Object::whole_report() const {
  EntityReport whole = report;
  whole.id = *id;
  whole.type = *type;
  whole.appearance = appearance.bits_for(*type) | (spatial->is_frozen ? appearance::frozen : 0);
  whole.motion = spatial->motion;
  return whole;
}

}  // namespace repnet::client
