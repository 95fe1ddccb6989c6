#include "publisher/local_objects.hpp"

#include "repnet/try.hpp"

namespace repnet::publisher {
namespace {

/// There is no Data PDU here to put a tag in.
PublisherOptions without_data_pdus(PublisherOptions options) {
  if (options.tagging == Tagging::data_pdu) options.tagging = Tagging::records;
  return options;
}

}  // namespace

LocalObjects::LocalObjects(const PublisherOptions& options)
    : announcer_{without_data_pdus(options)}, heartbeat_{options.heartbeat} {}

Result<rpr::Values> LocalObjects::update(EntityReport entity, const Description* description,
                                         Attributes which, Time now) {
  if ((entity.appearance & appearance::deactivated) != 0) {
    return Error{Errc::invalid_argument, to_string(entity.id),
                 "it is deactivated, and the RPR FOM has no attribute for that",
                 "delete its object instance, and remove it from the publisher"};
  }
  // Our copy must be dead-reckoned from no more than receivers are told.
  entity.motion = rpr::carried_motion(entity.motion);
  const auto known = sent_.find(entity.id);
  const bool sends_all =
      which == Attributes::all || known == sent_.end() || now - known->second.all_at >= heartbeat_;
  REPNET_TRY(const Announcer::Sent* due,
             announcer_.take_if_due(entity, description, /*is_forced=*/sends_all, now));
  if (due == nullptr) return rpr::Values{};

  rpr::Values values =
      rpr::encode_attributes({.id = entity.id,
                              .type = entity.type,
                              .alternative_type = entity.alternative_type.value_or(entity.type),
                              .force = entity.force,
                              .marking = entity.marking,
                              .appearance = entity.appearance,
                              .motion = entity.motion,
                              .parameters = {due->records, entity.attached}});
  Sent& sent = sent_[entity.id];
  rpr::Values before = std::exchange(sent.values, values);
  if (sends_all) {
    sent.all_at = now;
  } else {
    std::erase_if(values, [&](const auto& one) { return before[one.first] == one.second; });
  }
  return values;
}

void LocalObjects::remove(const dis::EntityId& id, Time now) {
  static_cast<void>(announcer_.remove(id, now));
  sent_.erase(id);
}

}  // namespace repnet::publisher
