#include "publisher/host_node.hpp"

#include <algorithm>

namespace repnet::publisher {

HostNode::HostNode(lan::Environment& environment, const lan::NodeSettings& settings,
                   std::uint64_t bits_per_second, const dis::EntityId& simulation,
                   OnControl on_control)
    : Node{environment, settings},
      simulation_{simulation},
      claimed_{simulation},
      on_control_{std::move(on_control)},
      responder_{*this, *this, lan::Responder::Role::host, bits_per_second} {}

void HostNode::publish(const Representation& representation) {
  published_.insert_or_assign(representation.checksum(), representation);
  types_.add(representation.checksum(), representation.description().entity_types);
}

void HostNode::withdraw(Checksum checksum) {
  published_.erase(checksum);
  types_.remove(checksum);
}

void HostNode::claim(const dis::EntityId& entity) {
  claimed_.insert({entity.site, entity.application});
}

void HostNode::on_pdu(const dis::Pdu& pdu, const Endpoint& /*source*/, Time now) {
  if (const auto* start = std::get_if<dis::StartResume>(&pdu.body))
    obey(start->addressing, Control::resume, now);
  if (const auto* stop = std::get_if<dis::StopFreeze>(&pdu.body))
    obey(stop->addressing, Control::freeze, now);
}

void HostNode::obey(const dis::Addressing& order, Control control, Time now) {
  if (!order.receiver.addresses(simulation_)) return;
  on_control_(control);
  send(dis::Acknowledge{.addressing = {simulation_, order.sender, order.request},
                        .acknowledged = control == Control::resume ? dis::Acknowledge::start_resume
                                                                   : dis::Acknowledge::stop_freeze},
       now);
}

void HostNode::find(Checksum checksum, Time now, Found found) {
  const auto held = published_.find(checksum);
  if (held != published_.end()) found(lan::PartialRepresentation::whole(held->second.root), now);
}

lan::BlobSource::Reader HostNode::reader(const Root& root, BlobIndex index) {
  const auto found = published_.find(root.checksum());
  Result<Blob> blob = found != published_.end()
                          ? Result<Blob>{found->second.blob(index)}
                          : Error{Errc::not_found, to_string(root.checksum()),
                                  "it has been withdrawn", "publish it again"};
  return [blob = std::move(blob)] { return blob; };
}

bool HostNode::owns(const lan::Request& request, Time /*now*/) const {
  return std::ranges::any_of(
      claimed_, [&](const dis::EntityId& ours) { return request.owner.addresses(ours); });
}

}  // namespace repnet::publisher
