#include "tunnelled_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

namespace repnet::gateway {

TunnelledNode::TunnelledNode(lan::Driver& driver, const server::NodeInputs& inputs,
                             const GatewayOptions& options, std::vector<const LinkSocket*> sockets,
                             std::unique_ptr<DtlsContext> dtls)
    : GatewayNode{driver, inputs, options, std::bind_front(&Tunnels::send, &tunnels_)},
      driver_{driver},
      log_{options.server.log},
      sockets_{std::move(sockets)},
      names_{driver, options.all_peers(), log_},
      tunnels_{std::move(dtls),
               options.all_peers(),
               {std::bind_front(&TunnelledNode::transmit, this),
                std::bind_front(&GatewayNode::on_connected, this),
                std::bind_front(&TunnelledNode::on_authentic, this), log_,
                std::bind_front(&TunnelledNode::on_mismatch, this)}} {}

void TunnelledNode::receive(const SocketAddress& source, Bytes datagram) {
  constexpr std::size_t max_waiting = 16'384;
  if (waiting_ >= max_waiting) return;
  ++waiting_;
  // Stamped here, so that our own thread's delay is not taken for a queue on the link.
  driver_.post(
      [this, number = source.number(), heard = Clock::now(), datagram = std::move(datagram)](Time) {
        --waiting_;
        tunnels_.on_datagram(names_.peer_at(number), datagram, heard);
      });
}

void TunnelledNode::on_mismatch(const LinkAddress& source, std::string_view why, Time now) {
  // Only a DTLS handshake gets as far as the key, so a port scan lists nobody.
  if (why == Tunnels::wrong_key) sites().on_refused_caller(source, now);
  sites().on_fault(source, std::string{why}, now);
}

bool TunnelledNode::on_authentic(const LinkAddress& peer, ByteView packet, Time now) {
  names_.on_heard(peer, now);
  return on_packet(peer, packet, now);
}

void TunnelledNode::transmit(const LinkAddress& peer, ByteView datagram) {
  const std::optional<SocketAddress> address = names_.address_of(peer);
  if (!address)
    return sites().on_fault(peer, "its name cannot be looked up; check --peer and the DNS",
                            Clock::now());
  const auto socket = std::ranges::find_if(sockets_, [&](const LinkSocket* one) {
    return one->address().family() == address->family();
  });
  const int failure = socket == sockets_.end() ? EAFNOSUPPORT : (*socket)->send(*address, datagram);
  // A full buffer is ordinary loss.
  if (failure == 0 || failure == EAGAIN || failure == ENOBUFS) return;
  const Error error{
      Errc::network, "",
      fmt::format("cannot send there ({})", std::generic_category().message(failure)),
      "check the route; if this machine's address can change, give --link 0.0.0.0:PORT"};
  const Time now = Clock::now();
  sites().on_fault(peer, error.message(), now);
  if (now < next_send_warning_) return;
  next_send_warning_ = now + std::chrono::seconds{60};
  log_(Severity::warning, error.in(to_string(address->number())).message());
}

std::size_t TunnelledNode::packet_ceiling(const LinkAddress& peer, std::size_t mtu) const {
  const std::optional<SocketAddress> address = names_.address_of(peer);
  if (!address) return GatewayNode::packet_ceiling(peer, mtu);
  return std::min(mtu, route_mtu(*address).value_or(mtu)) -
         (address->family() == AF_INET6 ? ipv6_overhead : ipv4_overhead);
}

Time TunnelledNode::advance(Time now) {
  return std::min({names_.advance(now), tunnels_.advance(now), GatewayNode::advance(now)});
}

GatewayStatus TunnelledNode::status(Time now) const {
  GatewayStatus all = GatewayNode::status(now);
  all.datagrams_refused = tunnels_.refused();
  return all;
}

}  // namespace repnet::gateway
