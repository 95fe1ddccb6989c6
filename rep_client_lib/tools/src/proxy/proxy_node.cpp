#include "proxy/proxy_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "repnet/appearance.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/text.hpp"

namespace repnet::publisher {
namespace {

/// So that a client keeps the model through the loss of four tags in a row.
constexpr int heartbeats_per_lifetime = 6;
constexpr Duration tag_sweep_interval = std::chrono::milliseconds{100};
constexpr std::size_t max_remembered_warnings = 4096;

std::string identify(const dis::EntityState& state) {
  return fmt::format("{} (type {}, marking '{}')", to_string(state.id), to_string(state.type),
                     printable(state.marking));
}

infrared::Activity activity_of(const EntityType& type, std::uint32_t appearance_bits,
                               const glm::vec3& velocity) {
  return infrared::Activity::of(type, appearance_bits, glm::length(glm::dvec3{velocity}));
}

}  // namespace

ProxyNode::ProxyNode(lan::Environment& environment, const lan::NodeSettings& settings,
                     const StreamedRepresentation& model, ProxyOptions options)
    : HostNode{environment, settings, options.publisher.bits_per_second, {}, options.publisher.log},
      options_{std::move(options)},
      root_{model.root} {
  if (options_.weather) zones_ = HeatTracker::zones_of(root_.description());
  publish(model);
}

bool ProxyNode::owns(const lan::Request& request, Time /*now*/) const {
  return request.owner == dis::EntityId::everyone() || followed_.contains(request.owner);
}

void ProxyNode::on_pdu(const dis::Pdu& pdu, const Endpoint& /*source*/, Time now) {
  if (is_stopped_) return;
  if (const auto* state = std::get_if<dis::EntityState>(&pdu.body)) {
    on_entity_state(pdu, *state, now);
    on_update(state->id, state->appearance, state->motion.velocity, pdu.header.version, now);
  } else if (const auto* update = std::get_if<dis::EntityStateUpdate>(&pdu.body)) {
    on_update(update->id, update->appearance, update->velocity, pdu.header.version, now);
  } else if (const auto* data = std::get_if<dis::Data>(&pdu.body)) {
    on_data(*data, now);
  } else if (const auto* fire = std::get_if<dis::Fire>(&pdu.body)) {
    on_fire(fire->shot, now);
  }
}

void ProxyNode::on_entity_state(const dis::Pdu& pdu, const dis::EntityState& state, Time now) {
  const auto rival = rivals_.find(state.id);
  if (rival != rivals_.end()) rival->second.lease.on_entity_state();
  if ((state.appearance & appearance::deactivated) != 0) return;
  if (!options_.entities.picks(state)) {
    if (passed_over_.empty()) passed_over_ = identify(state);
    return let_go(state.id, now);
  }
  first_pick_due_ = never;
  if (const auto own = tags_.find(pdu)) return give_way(state.id, own->checksum, now);
  if (rival != rivals_.end()) return give_way(state.id, rival->second.checksum, now);
  if (const auto known = followed_.find(state.id); known != followed_.end()) {
    known->second.type = state.type;
  } else if (followed_.size() < limits().entities) {
    follow(state, now);
  } else {
    ++traffic().dropped_over_limit;
  }
}

void ProxyNode::on_update(const dis::EntityId& id, std::uint32_t appearance_bits,
                          const glm::vec3& velocity, std::uint8_t version, Time now) {
  if ((appearance_bits & appearance::deactivated) != 0) return let_go(id, now);
  const auto found = followed_.find(id);
  if (found == followed_.end()) return;
  Followed& entity = found->second;
  entity.heat.set_activity(activity_of(entity.type, appearance_bits, velocity),
                           (appearance_bits & appearance::frozen) != 0, now);
  const bool may_be_quiet = version >= 7 && velocity == glm::vec3{0};
  entity.expires =
      now + std::max(options_.timeout, may_be_quiet ? options_.stationary_timeout : Duration{});
}

void ProxyNode::on_data(const dis::Data& data, Time now) {
  const std::optional<ByteView> datum = data.datums.find(network().numbering.tag_datum);
  const std::optional<dis::DataTag> heard = datum ? dis::DataTag::decode(*datum) : std::nullopt;
  if (!heard) return;
  const dis::EntityId& id = data.addressing.sender;
  const Checksum other = *heard->tag.checksum;
  const auto found = followed_.find(id);
  if (heard->lifetime && other >= root_.checksum()) {
    // Ours stands, but clients have just been told otherwise.
    if (found != followed_.end() && (other != root_.checksum() || heard->is_withdrawal()))
      found->second.tag_due = now;
    return;
  }
  if (rivals_.size() < limits().entities || rivals_.contains(id))
    rivals_.insert_or_assign(id, Rival{other, {heard->lifetime, now}, now});
  if (found != followed_.end() && !heard->is_withdrawal()) give_way(id, other, now);
}

void ProxyNode::on_fire(const dis::Shot& shot, Time now) {
  const auto shooter = followed_.find(shot.shooter);
  if (shooter == followed_.end() || zones_.empty() || shot.munition.is_expendable()) return;
  shooter->second.heat.on_shot(now);
  shooter->second.tag_due = now;
}

void ProxyNode::follow(const dis::EntityState& state, Time now) {
  const infrared::Activity activity =
      activity_of(state.type, state.appearance, state.motion.velocity);
  followed_.emplace(
      state.id, Followed{state.type,
                         {zones_, options_.weather.value_or(infrared::Weather{}), activity, now}});
  given_way_.erase(state.id);
  // Until the tag comes, clients seek a model by type. A sweep visits every entity, so not at once.
  next_sweep_ = std::min(next_sweep_, now + std::ssize(followed_) * std::chrono::microseconds{1});
  if (!log_lines_.admit(now)) return;
  const std::vector<EntityType>& types = root_.description().entity_types;
  if (types.empty() || best_match(state.type, types))
    return options_.publisher.log(Severity::info, "announcing the model for " + identify(state));
  on_fault({.cause = fmt::format("announcing the model for {}, which is of another kind or domain "
                                 "than the model's type, {}",
                                 identify(state), to_string(types.front())),
            .remedy = "if that is not meant, pick fewer entities with " + option_name("type")},
           now);
}

void ProxyNode::let_go(const dis::EntityId& id, Time now) {
  if (followed_.erase(id) > 0) send_tag(id, {{root_.checksum()}, Duration::zero()}, now);
}

void ProxyNode::give_way(const dis::EntityId& id, Checksum other, Time now) {
  // The other's tag has replaced ours, and a withdrawal would end that too if they are the same.
  followed_.erase(id);
  if (given_way_.size() >= max_remembered_warnings) given_way_.clear();
  if (given_way_.contains(id) || !log_lines_.admit(now)) return;
  given_way_.insert(id);
  on_fault({Errc::conflict, "entity " + to_string(id),
            fmt::format("another program names the model {} for it, so it is left alone",
                        to_string(other)),
            "have only one program name its model"},
           now);
}

void ProxyNode::send_tag(const dis::EntityId& id, const dis::DataTag& tag, Time now) {
  Bytes storage;
  send(dis::Data{{id}, dis::Datums::single(network().numbering.tag_datum, tag.encode(), storage)},
       now);
}

Time ProxyNode::advance(Time now) {
  if (now >= next_sweep_) sweep(now);
  return std::min(next_sweep_, HostNode::advance(now));
}

void ProxyNode::sweep(Time now) {
  const Duration heartbeat = options_.publisher.heartbeat;
  next_sweep_ = now + std::min(tag_sweep_interval, heartbeat);
  for (auto next = followed_.begin(); next != followed_.end();) {
    auto& [id, entity] = *next++;
    if (now >= entity.expires) {
      let_go(dis::EntityId{id}, now);
    } else if (now >= entity.tag_due) {
      const Duration lifetime = heartbeats_per_lifetime * heartbeat;
      send_tag(id, {{root_.checksum(), entity.heat.channels(now)}, lifetime}, now);
      entity.tag_due = now + heartbeat;
    }
  }
  std::erase_if(rivals_, [&](const auto& entry) {
    const Rival& rival = entry.second;
    return rival.lease.has_lapsed(now) || now - rival.heard > options_.stationary_timeout;
  });
  warn_of_finding_nothing(now);
}

void ProxyNode::warn_of_finding_nothing(Time now) {
  if (!first_pick_due_) first_pick_due_ = now + options_.timeout;
  if (now < *first_pick_due_) return;
  first_pick_due_ = never;
  if (passed_over_.empty()) {
    return on_fault({.cause = "no entity has been heard yet",
                     .remedy = "if the simulator is running, 'repnet doctor' looks for its DIS"},
                    now);
  }
  on_fault({.cause = "no entity has been picked yet, of those heard such as " + passed_over_,
            .remedy = fmt::format("check {}, {}, {} and {}", option_name("entity"),
                                  option_name("application"), option_name("type"),
                                  option_name("marking"))},
           now);
}

void ProxyNode::stop(Time now) {
  is_stopped_ = true;
  while (!followed_.empty()) let_go(dis::EntityId{followed_.begin()->first}, now);
}

}  // namespace repnet::publisher
