#include "virtual_lan/programs.hpp"

#include "support/expect.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

PublisherOptions with_quick_heartbeat(PublisherOptions options) {
  options.heartbeat = 500ms;
  return options;
}

}  // namespace

VirtualHost::VirtualHost(VirtualLan& lan, std::uint16_t site, const PublisherOptions& options)
    : Program{lan},
      site_{site},
      announcer_{with_quick_heartbeat(options)},
      node_{station(),
            lan.settings(options.network),
            options.bits_per_second,
            {site, 1},
            options.log} {
  station().run(&node_);
  station().post([this](Time now) { tick(now); });
}

EntityReport& VirtualHost::show(const Representation& model, std::uint16_t number) {
  node_.publish(model);
  return announce({.id = {site_, 1, number},
                   .type = model.description().entity_types.front(),
                   .checksum = model.checksum()});
}

EntityReport& VirtualHost::announce(EntityReport entity) {
  EntityReport& slot = entities_[entity.id];
  return slot = std::move(entity);
}

void VirtualHost::tick(Time now) {
  station().post([this](Time later) { tick(later); }, 20ms);
  if (!node_.knows_of_servers(now)) return;
  for (const auto& [id, entity] : entities_) {
    for (const Bytes& datagram : must(announcer_.update(entity, nullptr, now))) {
      station().send(lan::Port::dis, datagram);
    }
  }
}

VirtualClient::VirtualClient(VirtualLan& lan, const ClientOptions& options)
    : Program{lan},
      node_{station(), lan.settings(options.network, options.limits), options,
            must(client::ClientFiles::open(options)), mailbox_} {
  station().run(&node_);
}

void VirtualClient::poll() {
  std::ranges::copy(mailbox_.collect(), std::back_inserter(events_));
}

bool VirtualClient::has_whole(Checksum checksum) {
  return std::ranges::any_of(seen<RepresentationComplete>(), [checksum](const auto& complete) {
    return complete.root.checksum() == checksum;
  });
}

const Entity* VirtualClient::find(const dis::EntityId& id) {
  poll();
  return mailbox_.find(id);
}

std::optional<std::size_t> VirtualClient::level_of(const dis::EntityId& id) {
  const Entity* entity = find(id);
  if (entity == nullptr || !entity->drawable) return std::nullopt;
  return entity->drawable->level;
}

const ClientStatus& VirtualClient::status() {
  poll();
  return mailbox_.status();
}

void VirtualClient::look_from(std::vector<Viewpoint> viewpoints) {
  node_.model_manager().set_viewpoints(std::move(viewpoints));
}

void VirtualClient::call(std::function<void(client::ClientNode&, Time)> task) {
  station().post([this, task = std::move(task)](Time now) { task(node_, now); });
}

}  // namespace repnet::test
