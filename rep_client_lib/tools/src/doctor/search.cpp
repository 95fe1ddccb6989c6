#include "doctor/search.hpp"

#include <algorithm>

#include "repnet/lan/guest_driver.hpp"

namespace repnet::doctor {
namespace {

constexpr std::size_t max_captures = 16;
/// Half of the usual limit on open files.
constexpr std::size_t max_search_sockets = 512;
constexpr std::uint16_t first_usual_port = 3000;
constexpr std::uint16_t last_usual_port = 3009;
constexpr std::uint16_t first_unprivileged_port = 1024;
constexpr Address default_transfer_group{0xEFFF5250};

std::vector<std::uint16_t> likely_ports(const NetworkOptions& network,
                                        const lan::PortsInUse& in_use) {
  std::vector<std::uint16_t> ports;
  const auto add = [&](std::uint16_t port) {
    if (port >= first_unprivileged_port && std::ranges::count(ports, port) == 0)
      ports.push_back(port);
  };
  add(network.dis->port);
  add(network.transfer->port);
  for (std::uint16_t port = first_usual_port; port <= last_usual_port; ++port) add(port);
  std::ranges::for_each(in_use.ports, add);
  return ports;
}

std::set<Address> likely_addresses(const lan::LocalInterface& interface, bool is_chosen,
                                   const lan::PortsInUse& in_use) {
  std::set<Address> addresses{Address{0xFFFFFFFF}};
  if (interface.broadcast != interface.address) addresses.insert(interface.broadcast);
  if (is_chosen && !interface.address.is_loopback()) addresses.insert(default_transfer_group);
  for (const auto& [name, group] : in_use.groups) {
    const bool is_for_routing = group.value >> 8 == 0xE00000;  // 224.0.0.0/24
    if (name == interface.name && !is_for_routing) addresses.insert(group);
  }
  return addresses;
}

}  // namespace

std::vector<lan::ListeningPost> likely_posts(const Observations& seen,
                                             std::span<const lan::LocalInterface> interfaces,
                                             const lan::PortsInUse& in_use) {
  std::vector<lan::ListeningPost> posts;
  for (const std::uint16_t port : likely_ports(seen.network, in_use)) {
    for (const lan::LocalInterface& interface : interfaces) {
      const bool is_chosen = interface == seen.interface;
      for (const Address address : likely_addresses(interface, is_chosen, in_use)) {
        const Endpoint endpoint{address, port};
        if (!seen.is_addressed(*seen.network.dis, interface, endpoint) &&
            !seen.is_addressed(*seen.network.transfer, interface, endpoint)) {
          posts.push_back({interface, endpoint});
        }
      }
    }
  }
  return posts;
}

Search::Search(const Observations& seen) : interfaces_{seen.interface} {
  for (const lan::LocalInterface& other : lan::LocalInterface::all()) {
    if (other.name != seen.interface.name || other.broadcast != seen.interface.broadcast)
      interfaces_.push_back(other);
  }
  open_captures(seen.interface);
  if (captures_.empty() && lan::guests_leave_unicast()) open_sockets(seen);
}

void Search::open_captures(const lan::LocalInterface& chosen) {
  std::set<std::string> tried;
  for (const lan::LocalInterface& interface : interfaces_) {
    if (!tried.insert(interface.name).second || tried.size() > max_captures) continue;
    Result<std::unique_ptr<lan::Tap>> capture =
        lan::open_capture(interface, interface == chosen && !chosen.address.is_loopback());
    if (!capture) {
      scope_.capture_failures.push_back(capture.error());
      if (interface == chosen) return;
      continue;
    }
    captures_.push_back(*std::move(capture));
    scope_.captured_interfaces.push_back(interface.name);
  }
}

void Search::open_sockets(const Observations& seen) {
  const std::vector<lan::ListeningPost> posts =
      likely_posts(seen, interfaces_, lan::PortsInUse::read());
  const std::size_t count = std::min(posts.size(), max_search_sockets);
  lan::SocketTap opened = lan::open_socket_tap(std::span{posts}.first(count));
  sockets_ = std::move(opened.tap);
  scope_.skipped_ports = std::move(opened.refused_ports);
  for (std::size_t i = 0; i < posts.size(); ++i)
    (i < count ? scope_.ports : scope_.skipped_ports).insert(posts[i].endpoint.port);
  for (const std::uint16_t port : scope_.skipped_ports) scope_.ports.erase(port);
}

void Search::drain(const lan::Tap::Visitor& on_captured) {
  if (sockets_) sockets_->drain(std::bind_front(&Sightings::note, &received_));
  for (const std::unique_ptr<lan::Tap>& capture : captures_) {
    capture->drain([&](const lan::Tap::Datagram& datagram) {
      // What this machine sends to an address of its own passes loopback, whichever has it.
      const Address to = datagram.destination.address;
      const auto owner = std::ranges::find_if(interfaces_, [&](const lan::LocalInterface& one) {
        return to == one.address || (to == one.broadcast && one.name == datagram.interface.name);
      });
      const lan::Tap::Datagram placed{owner != interfaces_.end() ? *owner : datagram.interface,
                                      datagram.source, datagram.destination, datagram.payload};
      captured_.note(placed);
      on_captured(placed);
    });
  }
}

void Search::add_to(Observations& seen) const {
  captured_.add_to(seen);
  received_.add_to(seen);
  seen.search = scope_;
}

}  // namespace repnet::doctor
