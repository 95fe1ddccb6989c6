#include "client/entity_table.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include "repnet/appearance_fields.hpp"

namespace repnet::client {
namespace {

Duration stretched(Duration gap, double slowness) {
  return slowness > 1 ? from_seconds(to_seconds(gap) * slowness) : gap;
}

constexpr std::size_t max_values = 255;  ///< Of one sort, as many as one PDU can hold.

/// Replaces each of `values` that has the key of one of `news`, and adds the rest while there is
/// room.
template <class T, class Key>
void merge(std::vector<T>& values, const std::vector<T>& news, Key key) {
  for (const T& value : news) {
    const auto known = std::ranges::find(values, key(value), key);
    if (known != values.end()) {
      *known = value;
    } else if (values.size() < max_values) {
      values.push_back(value);
    }
  }
}

void apply(const dis::Tag& tag, Entity& entity) {
  entity.checksum = tag.checksum;
  entity.channels = tag.channels;
}

/// Each record replaces what was known of its station. An empty station has a number or a type of
/// 0.
void take_store(std::vector<dis::AttachedPart>& stores, const dis::AttachedPart& record) {
  std::erase_if(stores,
                [&](const dis::AttachedPart& known) { return known.station == record.station; });
  const bool is_empty = record.detached || record.station == 0 || record.type == EntityType{};
  if (!is_empty && stores.size() < max_values) stores.push_back(record);
}

void take_stores(std::vector<dis::AttachedPart>& stores, dis::Parameters records,
                 std::uint8_t version) {
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (const auto record = records.attached(i, version)) take_store(stores, *record);
  }
}

void advance_parts(std::vector<PartValue>& parts, Duration elapsed) {
  for (PartValue& part : parts) part.value += part.rate * static_cast<float>(to_seconds(elapsed));
}

std::size_t count_clamped(const Entity& entity) {
  if (!entity.assets || entity.guise) return 0;
  return std::ranges::count_if(entity.assets->description().channels, [&](const Channel& channel) {
    const auto sent =
        std::ranges::find(entity.channels, channel.number, &dis::ChannelValue::number);
    return sent != entity.channels.end() && sent->value != entity.channel_value(channel);
  });
}

}  // namespace

EntityTable::EntityTable(lan::Node& node, const ClientOptions& options, Mailbox& mailbox,
                         ModelManager& model_manager)
    : node_{node},
      slowness_{options.replay ? 1 / options.replay->speed : 1},
      timeout_{stretched(options.timeout, slowness_)},
      stationary_timeout_{
          stretched(std::max(options.timeout, options.stationary_timeout), slowness_)},
      smoothing_{options.smoothing},
      force_{options.force},
      mailbox_{mailbox},
      model_manager_{model_manager},
      late_filter_{node.network().numbering, node.limits().entities} {}

void EntityTable::on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) {
  if (const auto clash = id_clashes_.on_pdu(pdu, source, now)) node_.on_fault(*clash, now);
  if (late_filter_.is_late(pdu, now)) {
    ++node_.traffic().dropped_late;
  } else if (const auto* state = std::get_if<dis::EntityState>(&pdu.body)) {
    on_entity_state(*state, pdu.header.version, source, now);
  } else if (const auto* update = std::get_if<dis::EntityStateUpdate>(&pdu.body)) {
    on_update(*update, pdu.header.version, now);
  } else if (const auto* data = std::get_if<dis::Data>(&pdu.body)) {
    on_data(*data, now);
  } else if (is_backed_up()) {
    ++node_.traffic().dropped_over_limit;
  } else if (const auto* fire = std::get_if<dis::Fire>(&pdu.body)) {
    mailbox_.add({now, *fire});
  } else if (const auto* detonation = std::get_if<dis::Detonation>(&pdu.body)) {
    mailbox_.add({now, *detonation});
  }
}

void EntityTable::on_entity_state(const dis::EntityState& state, std::uint8_t version,
                                  const Endpoint& source, Time now) {
  if ((state.appearance & appearance::deactivated) != 0) return remove(state.id, false, now);
  const auto [record, before] = admit(state.id, source, now);
  if (record == nullptr) return;
  Entity& entity = record->entity;
  bring_forward(entity, /*is_new=*/!before, now);
  entity.type = state.type;
  entity.alternative_type = state.alternative_type;
  entity.attached.clear();
  take_stores(entity.attached, state.parameters, version);
  entity.force = state.force;
  entity.marking = state.marking;
  entity.appearance = state.appearance;
  entity.motion = state.motion;
  node_.traffic().dropped_values +=
      dis::read_records(state.parameters, node_.network().numbering, tag_, entity.parts);
  if (record->tag_lease && !tag_.checksum) {
    record->tag_lease->on_entity_state();
  } else {
    record->tag_lease.reset();
    apply(tag_, entity);
  }
  set_expiry(*record, version, now);
  settle(*record, before, now);
}

void EntityTable::on_update(const dis::EntityStateUpdate& update, std::uint8_t version, Time now) {
  if ((update.appearance & appearance::deactivated) != 0) return remove(update.id, false, now);
  const auto found = entities_.find(update.id);
  if (found == entities_.end()) return;
  EntityRecord& record = found->second;
  const Identity before = identity_of(record);
  Entity& entity = record.entity;
  // This PDU may carry only the records that have changed, so the others must be brought forward.
  if ((entity.appearance & appearance::frozen) == 0)
    advance_parts(entity.parts, now - entity.updated);
  bring_forward(entity, /*is_new=*/false, now);
  entity.motion.velocity = update.velocity;
  entity.motion.pose = update.pose;
  entity.appearance = update.appearance;
  take_stores(entity.attached, update.parameters, version);
  node_.traffic().dropped_values +=
      dis::read_records(update.parameters, node_.network().numbering, tag_, parts_);
  merge(entity.parts, parts_,
        [](const PartValue& part) { return std::pair{part.dis_class, part.metric}; });
  merge(entity.channels, tag_.channels,
        [](const dis::ChannelValue& channel) { return channel.number; });
  if (tag_.checksum) {
    record.tag_lease.reset();
    entity.checksum = tag_.checksum;
  }
  set_expiry(record, version, now);
  settle(record, before, now);
}

void EntityTable::on_data(const dis::Data& data, Time now) {
  const std::optional<ByteView> datum = data.datums.find(node_.network().numbering.tag_datum);
  if (!datum) return;
  std::optional<dis::DataTag> sent = dis::DataTag::decode(*datum);
  if (!sent) {
    ++node_.traffic().dropped_malformed;
    return;
  }
  const dis::EntityId& id = data.addressing.sender;
  if (sent->is_withdrawal()) return on_withdrawal(id, sent->tag, now);
  if (sent->lifetime) sent->lifetime = stretched(*sent->lifetime, slowness_);
  const dis::TagLease lease{sent->lifetime, now};
  if (const auto found = entities_.find(id); found != entities_.end()) {
    const Identity before = identity_of(found->second);
    found->second.tag_lease = lease;
    apply(sent->tag, found->second.entity);
    settle(found->second, before, now);
  } else if (early_tags_.size() < node_.limits().entities) {
    early_tags_.insert_or_assign(
        id, EarlyTag{std::move(sent->tag), lease, now + sent->lifetime.value_or(timeout_)});
  }
}

void EntityTable::on_withdrawal(const dis::EntityId& id, const dis::Tag& tag, Time now) {
  const auto early = early_tags_.find(id);
  if (early != early_tags_.end() && early->second.tag.checksum == tag.checksum)
    early_tags_.erase(early);
  const auto found = entities_.find(id);
  if (found == entities_.end()) return;
  EntityRecord& record = found->second;
  if (record.tag_lease && record.entity.checksum == tag.checksum) end_lease(record, now);
}

void EntityTable::end_lease(EntityRecord& record, Time now) {
  const Identity before = identity_of(record);
  record.tag_lease.reset();
  apply(dis::Tag{}, record.entity);
  settle(record, before, now);
}

void EntityTable::on_report(EntityReport report, Time now) {
  if ((report.appearance & appearance::deactivated) != 0) return remove(report.id, false, now);
  if (!dis::make_usable(report.motion)) {
    return refuse(report.id,
                  "a report of it was dropped, since its position, orientation or velocity is not "
                  "finite",
                  now);
  }
  const Time parts_time = std::exchange(report.parts_time, std::nullopt).value_or(now);
  if ((report.appearance & appearance::frozen) == 0) advance_parts(report.parts, now - parts_time);
  const auto [record, before] = admit(report.id, {}, now);
  if (record == nullptr) return;
  bring_forward(record->entity, /*is_new=*/!before, now);
  for (const dis::AttachedPart& store : std::exchange(report.attached, {}))
    take_store(report.attached, store);
  static_cast<EntityReport&>(record->entity) = std::move(report);
  node_.traffic().dropped_values += std::erase_if(
      record->entity.channels, [](const auto& one) { return !std::isfinite(one.value); });
  node_.traffic().dropped_values += std::erase_if(record->entity.parts, [](const PartValue& part) {
    return !std::isfinite(part.value) || !std::isfinite(part.rate);
  });
  record->expires = never;
  record->tag_lease.reset();
  settle(*record, before, now);
}

void EntityTable::on_shot(const std::variant<dis::Fire, dis::Detonation>& heard, Time now) {
  const auto take = [&](const auto& event) {
    // Any NaN or infinity survives a sum.
    const glm::dvec3 sum = event.shot.position + glm::dvec3{event.shot.velocity};
    if (!std::isfinite(sum.x + sum.y + sum.z)) {
      refuse(event.shot.shooter,
             "a shot that it fired was dropped, since its position or velocity is not finite", now);
    } else if (is_backed_up()) {
      ++node_.traffic().dropped_over_limit;
    } else {
      mailbox_.add({now, event});
    }
  };
  std::visit(take, heard);
}

void EntityTable::refuse(const dis::EntityId& id, std::string cause, Time now) {
  ++node_.traffic().dropped_malformed;
  if (!report_warnings_.admit(now)) return;
  node_.on_fault({Errc::invalid_argument, to_string(id), std::move(cause),
                  "correct the program that reports it"},
                 now);
}

std::pair<EntityRecord*, std::optional<EntityTable::Identity>> EntityTable::admit(
    const dis::EntityId& id, const Endpoint& source, Time now) {
  if (const auto found = entities_.find(id); found != entities_.end()) {
    return {&found->second, identity_of(found->second)};
  }
  if (entities_.size() >= node_.limits().entities) make_room_for(source, now);
  if (entities_.size() >= node_.limits().entities || is_backed_up()) {
    ++node_.traffic().dropped_over_limit;
    return {};
  }
  EntityRecord& record = entities_[id];
  record.entity.id = id;
  record.source = source;
  shares_.add(source);
  if (const auto early = early_tags_.extract(id)) {
    record.tag_lease = early.mapped().lease;
    apply(early.mapped().tag, record.entity);
  }
  return {&record, std::nullopt};
}

void EntityTable::bring_forward(Entity& entity, bool is_new, Time now) const {
  if (!is_new && smoothing_ > Duration::zero())
    entity.history.correction = {entity.pose_at(now), smoothing_};
  entity.history.driven_m = entity.driven_m_at(now);
  entity.updated = now;
  entity.motion_time.reset();
}

void EntityTable::make_room_for(const Endpoint& newcomer, Time now) {
  const std::optional<Endpoint> greediest = shares_.must_yield_to(newcomer);
  if (!greediest) return;
  std::size_t wanted = shares_.batch();
  for (auto next = entities_.begin(); next != entities_.end() && wanted > 0;) {
    const EntityRecord& record = next++->second;
    // Those that the program itself reported never expire, and are not ours to drop.
    if (record.source != *greediest || record.expires == never) continue;
    remove(dis::EntityId{record.entity.id}, true, now);
    ++node_.traffic().dropped_over_limit;
    --wanted;
  }
}

EntityTable::Identity EntityTable::identity_of(const EntityRecord& record) {
  const Entity& entity = record.entity;
  std::size_t stores = 0;
  for (const dis::AttachedPart& store : entity.attached) {
    boost::hash_combine(stores, store.station);
    boost::hash_combine(stores, store.type.packed());
  }
  return {entity.type, entity.checksum, entity.shown_appearance(), entity.guise, stores};
}

/// A program that has stopped polling must not run out of memory for it.
bool EntityTable::is_backed_up() const {
  constexpr std::size_t max_backlog = 1'000'000;
  return mailbox_.backlog() >= max_backlog;
}

void EntityTable::set_expiry(EntityRecord& record, std::uint8_t version, Time now) const {
  const bool may_be_quiet = version >= 7 && record.entity.motion.velocity == glm::vec3{0};
  record.expires = now + (may_be_quiet ? stationary_timeout_ : timeout_);
}

void EntityTable::settle(EntityRecord& record, const std::optional<Identity>& before, Time now) {
  Entity& entity = record.entity;
  if (entity.alternative_type == entity.type || entity.alternative_type == EntityType{})
    entity.alternative_type.reset();
  entity.guise = force_ && force_ != entity.force ? entity.alternative_type : std::nullopt;
  entity.history.has_lowered_gear |= (entity.appearance & appearance::gear_down) != 0;

  const Identity after = identity_of(record);
  if (before && before->appearance != after.appearance) {
    auto& past = entity.history.appearances;
    std::shift_left(past.begin(), past.end(), 1);
    past.back() = {now, before->appearance};
  }
  mailbox_.note_change(record);
  const bool is_announcement =
      !before || before->type != entity.type || before->checksum != entity.checksum;
  if (is_announcement)
    mailbox_.add({now, EntityAnnounced{entity.id, entity.type, entity.checksum}});
  if (before != after) model_manager_.review(record, now);
  node_.traffic().clamped_values += count_clamped(entity);
}

void EntityTable::remove(const dis::EntityId& id, bool timed_out, Time now) {
  const auto found = entities_.find(id);
  if (found == entities_.end()) return;
  model_manager_.release(found->second, now);
  mailbox_.note_removal(found->second);
  mailbox_.add({now, EntityRemoved{id, timed_out}});
  shares_.remove(found->second.source);
  entities_.erase(found);
}

void EntityTable::expire(Time now) {
  late_filter_.expire(now);
  id_clashes_.expire(now);
  std::vector<dis::EntityId> silent;
  for (auto& [id, record] : entities_) {
    if (now >= record.expires) {
      silent.push_back(id);
    } else if (record.tag_lease && record.tag_lease->has_lapsed(now)) {
      end_lease(record, now);
    }
  }
  for (const dis::EntityId& id : silent) remove(id, true, now);
  std::erase_if(early_tags_, [now](const auto& entry) { return now >= entry.second.expires; });
}

}  // namespace repnet::client
