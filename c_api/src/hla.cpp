#include "client_handle.hpp"
#include "publisher_handle.hpp"
#include "repnet/try.hpp"
#include "repnet_hla.h"

using namespace repnet;
using namespace repnet::c;

namespace {

/// What a repnet_hla_values owns.
struct OwnedValues {
  rpr::Values values;
  std::vector<repnet_hla_value> views;
};

repnet_hla_values hand_over(rpr::Values values) {
  if (values.empty()) return {};
  auto owned = std::make_unique<OwnedValues>(OwnedValues{std::move(values)});
  for (const auto& [name, value] : owned->values)
    owned->views.push_back({name.c_str(), value.data(), value.size()});
  return {owned->views.data(), owned->views.size(), owned.release()};
}

Result<rpr::Values> named_values(std::span<const repnet_hla_value> given) {
  rpr::Values values;
  for (const auto& [name, data, bytes] : given) {
    if (name == nullptr || unless_empty(data, bytes) == nullptr) return null_argument();
    values[name] = to_bytes({data, bytes});
  }
  return values;
}

Result<Time> time_of_validity(double seconds) {
  constexpr Duration furthest = std::chrono::years{1};
  if (seconds == 0) return Clock::now();
  if (std::abs(seconds - repnet_now()) <= to_seconds(furthest)) return Time{from_seconds(seconds)};
  return Error{.cause = "this time is not within a year of repnet's clock",
               .remedy = "take the values' age from repnet_now(), or give 0"};
}

repnet_extras extras_or_none(const repnet_extras* extras) {
  return extras != nullptr ? *extras : repnet_extras{};
}

rpr::ShotNames shot_names(const char* shooter, const char* target) {
  const std::string issuer = shooter != nullptr ? shooter : "";
  return {.shooter = issuer, .target = target != nullptr ? target : "", .issuer = issuer};
}

const rpr::FomClass* find_class(std::string_view name) {
  for (const rpr::FomClass* one : {&rpr::weapon_fire_class(), &rpr::munition_detonation_class()}) {
    if (one->name == name) return one;
  }
  const auto found = std::ranges::find(rpr::object_classes(), name, &rpr::FomClass::name);
  return found != rpr::object_classes().end() ? &*found : nullptr;
}

}  // namespace

int repnet_client_report_at(repnet_client* client, const repnet_entity* entity,
                            const repnet_record* records, size_t record_count,
                            const repnet_extras* extras, double motion_time, double parts_time) {
  const std::tuple needed{client, entity, unless_empty(records, record_count)};
  return guarded(needed, [&]() -> Result<> {
    EntityReport report = from_c(*entity, {records, record_count}, extras_or_none(extras),
                                 client->client.network().numbering);
    REPNET_TRY(report.motion_time, time_of_validity(motion_time));
    REPNET_TRY(report.parts_time, time_of_validity(parts_time));
    client->client.report(std::move(report));
    return {};
  });
}

int repnet_client_report_fire(repnet_client* client, const repnet_shot* shot) {
  return guarded(std::tuple{client, shot}, [&] { client->client.report_fire({from_c(*shot)}); });
}

int repnet_client_report_detonation(repnet_client* client, const repnet_shot* shot) {
  return guarded(std::tuple{client, shot}, [&] {
    client->client.report_detonation({.shot = from_c(*shot), .result = shot->result});
  });
}

const char* repnet_hla_object_class(size_t index) {
  const char* name = nullptr;
  guarded(std::tuple{}, [&] {
    if (index < rpr::object_classes().size()) name = rpr::object_classes()[index].name.c_str();
  });
  return name;
}

const char* repnet_hla_class_of(repnet_type type) {
  const char* name = nullptr;
  guarded(std::tuple{}, [&] { name = rpr::class_of(from_c(type)).name.c_str(); });
  return name;
}

const char* repnet_hla_member(const char* fom_class, size_t index) {
  const char* name = nullptr;
  guarded(std::tuple{fom_class}, [&]() -> Result<> {
    const rpr::FomClass* found = find_class(fom_class);
    if (found == nullptr) {
      return Error{Errc::not_found, fom_class, "repnet uses no such class",
                   "give its whole name, as repnet_hla_object_class() does"};
    }
    if (index < found->members.size()) name = found->members[index].c_str();
    return {};
  });
  return name;
}

void repnet_hla_values_release(repnet_hla_values* values) {
  if (values != nullptr) delete static_cast<OwnedValues*>(std::exchange(*values, {}).owner);
}

int repnet_hla_tag(int absolute, uint8_t tag[REPNET_HLA_TAG_BYTES]) {
  return guarded(std::tuple{tag}, [&] {
    const std::uint32_t stamp = absolute != 0
                                    ? rpr::absolute_timestamp(std::chrono::system_clock::now())
                                    : dis::relative_timestamp(Clock::now());
    std::ranges::copy(rpr::encode_tag(stamp), tag);
  });
}

double repnet_hla_time_of(const uint8_t* tag, size_t tag_bytes) {
  return to_seconds(rpr::time_of({tag, tag != nullptr ? tag_bytes : 0}).time_since_epoch());
}

int repnet_hla_reflect(repnet_client* client, const char* object,
                       const repnet_hla_value* attributes, size_t count, const uint8_t* tag,
                       size_t tag_bytes, double time) {
  const std::tuple needed{client, object, unless_empty(attributes, count),
                          unless_empty(tag, tag_bytes)};
  return guarded(needed, [&]() -> Result<> {
    REPNET_TRY(const rpr::Values values, named_values({attributes, count}));
    REPNET_TRY(const Time valid, time_of_validity(time));
    return client->client.reflect_object(object, values, {tag, tag_bytes}, valid);
  });
}

int repnet_hla_remove(repnet_client* client, const char* object) {
  return guarded(std::tuple{client, object}, [&] { client->client.remove_object(object); });
}

int repnet_hla_object_id(const repnet_client* client, const char* object, repnet_id* id) {
  return guarded(std::tuple{client, object, id}, [&]() -> Result<> {
    const std::optional<dis::EntityId> found = client->client.id_of_object(object);
    if (!found) {
      return Error{Errc::not_found, object, "its type, its ID and its Spatial have not all come",
                   "ask for them with requestAttributeValueUpdate"};
    }
    *id = to_c(*found);
    return {};
  });
}

int repnet_hla_receive(repnet_client* client, const char* interaction_class,
                       const repnet_hla_value* parameters, size_t count) {
  const std::tuple needed{client, interaction_class, unless_empty(parameters, count)};
  return guarded(needed, [&]() -> Result<> {
    REPNET_TRY(const rpr::Values values, named_values({parameters, count}));
    return client->client.receive_interaction(interaction_class, values);
  });
}

int repnet_hla_attributes(repnet_publisher* publisher, const repnet_entity* entity,
                          const repnet_record* parts, size_t part_count,
                          const repnet_channel* channels, size_t channel_count,
                          const repnet_extras* extras, int all, repnet_hla_values* attributes) {
  if (attributes != nullptr) *attributes = {};
  const std::tuple needed{publisher, entity, attributes, unless_empty(parts, part_count),
                          unless_empty(channels, channel_count)};
  return guarded(needed, [&]() -> Result<> {
    const EntityReport report = publisher->report_of(
        *entity, {parts, part_count}, {channels, channel_count}, extras_or_none(extras));
    REPNET_TRY(rpr::Values due, publisher->publisher.attributes_for(
                                    report, all != 0 ? Attributes::all : Attributes::due));
    *attributes = hand_over(std::move(due));
    return {};
  });
}

int repnet_hla_fire(const repnet_shot* shot, const char* shooter, const char* target,
                    repnet_hla_values* parameters) {
  if (parameters != nullptr) *parameters = {};
  return guarded(std::tuple{shot, parameters}, [&] {
    *parameters = hand_over(rpr::encode_fire({{from_c(*shot)}, shot_names(shooter, target)}));
  });
}

int repnet_hla_detonation(const repnet_shot* shot, const char* shooter, const char* target,
                          repnet_hla_values* parameters) {
  if (parameters != nullptr) *parameters = {};
  return guarded(std::tuple{shot, parameters}, [&] {
    const dis::Detonation detonation{.shot = from_c(*shot), .result = shot->result};
    *parameters = hand_over(rpr::encode_detonation({detonation, shot_names(shooter, target)}));
  });
}
