#include "publisher/host_node.hpp"

#include <algorithm>

#include "repnet/check.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/lan/id_clashes.hpp"

namespace repnet::publisher {

HostNode::HostNode(lan::Environment& environment, const lan::NodeSettings& settings,
                   std::uint64_t bits_per_second, const dis::EntityId& simulation, Log log)
    : Node{environment, settings},
      simulation_{simulation},
      claimed_{simulation},
      log_{std::move(log)},
      responder_{*this, *this, lan::Responder::Role::host, bits_per_second} {}

void HostNode::publish(const StreamedRepresentation& representation) {
  published_.insert_or_assign(representation.checksum(), Published{representation});
  const std::vector<EntityType>& types = representation.description().entity_types;
  const bool has_rival = std::ranges::any_of(
      types, [this](const EntityType& type) { return is_exact(type, types_.match(type)); });
  if (!has_rival && checks_under_way_ == 0) return types_.add(representation.checksum(), types);
  // The newest wins a type, but only if it decodes.
  ++checks_under_way_;
  defer(lan::WorkQueue::check, [this, representation]() -> lan::Continuation {
    const auto load = [&](BlobIndex index) { return representation.blobs[at(index)].load(); };
    const auto check = [&] { return check_drawable(representation.description(), load, limits()); };
    return std::bind_front(&HostNode::on_checked, this, representation.root, catching(check));
  });
}

void HostNode::on_checked(const Root& root, const Result<>& drawable, Time now) {
  --checks_under_way_;
  if (!published_.contains(root.checksum())) return;
  if (drawable) return types_.add(root.checksum(), root.description().entity_types);
  on_fault({drawable.error().code, to_string(root.checksum()),
            "it does not decode, so it stands for no entity type: " + drawable.error().cause,
            drawable.error().remedy},
           now);
}

void HostNode::withdraw(Checksum checksum) {
  published_.erase(checksum);
  types_.remove(checksum);
}

void HostNode::claim(const dis::EntityId& entity) {
  claimed_.insert({entity.site, entity.application});
}

void HostNode::set_announced(const dis::EntityId& entity, bool is_announced) {
  if (is_announced) {
    announced_.try_emplace(entity);
  } else {
    announced_.erase(entity);
  }
}

void HostNode::on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) {
  const auto* state = std::get_if<dis::EntityState>(&pdu.body);
  const auto ours = state != nullptr ? announced_.find(state->id) : announced_.end();
  if (ours != announced_.end() && !ours->second && clash_warnings_.admit(now)) {
    ours->second = true;
    on_fault(lan::id_clash(state->id, "ours, and type " + to_string(state->type) + " from " +
                                          to_string(source)),
             now);
  }
  if (const auto* start = std::get_if<dis::StartResume>(&pdu.body))
    obey(start->addressing, Control::resume, now);
  if (const auto* stop = std::get_if<dis::StopFreeze>(&pdu.body))
    obey(stop->addressing, Control::freeze, now);
}

void HostNode::obey(const dis::Addressing& order, Control control, Time now) {
  const auto acknowledge = [&](const dis::EntityId& receiver, bool is_able) {
    using dis::Acknowledge;
    send(Acknowledge{{receiver, order.sender, order.request},
                     control == Control::resume ? Acknowledge::start_resume
                                                : Acknowledge::stop_freeze,
                     is_able ? Acknowledge::able : Acknowledge::unable},
         now);
  };
  const std::uint16_t number = order.receiver.entity;
  if (number == 0 || number == dis::EntityId::all) {
    if (!order.receiver.addresses(simulation_)) return;
    orders_.obey(control);
    return acknowledge(simulation_, true);
  }
  for (const dis::EntityId& ours : claimed_) {
    if (!order.receiver.addresses(ours)) continue;
    const dis::EntityId entity{ours.site, ours.application, number};
    const bool is_able = orders_.obey(entity, control);
    // Another simulation's entities that we only serve models for are not ours to refuse.
    if (is_able || ours == simulation_) acknowledge(entity, is_able);
  }
}

void HostNode::find(Checksum checksum, Time now, Found found) {
  const auto held = published_.find(checksum);
  if (held == published_.end()) return;
  const Root& root = held->second.root;
  found({root, lan::PartialRepresentation::whole(root).held - held->second.unreadable}, now);
}

lan::BlobSource::Reader HostNode::reader(const Root& root, BlobIndex index) {
  const auto found = published_.find(root.checksum());
  if (found != published_.end())
    return [blob = found->second.blobs[at(index)]] { return blob.checked(); };
  return [checksum = root.checksum()] {
    return Error{Errc::not_found, to_string(checksum), "it has been withdrawn", "publish it again"};
  };
}

void HostNode::on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) {
  const auto found = published_.find(root.checksum());
  if (found == published_.end()) return;
  if (found->second.unreadable.empty()) on_fault(error, now);
  found->second.unreadable.insert(index);
}

bool HostNode::owns(const lan::Request& request, Time /*now*/) const {
  return std::ranges::any_of(
      claimed_, [&](const dis::EntityId& ours) { return request.owner.addresses(ours); });
}

}  // namespace repnet::publisher
