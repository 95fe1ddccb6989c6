#include "io/lan_sockets.hpp"

#include <fmt/format.h>

#include <boost/asio/ip/multicast.hpp>
#include <random>

#include "repnet/detail/option_name.hpp"
#include "repnet/lan/guest_driver.hpp"

namespace repnet::lan {
namespace {

namespace asio = boost::asio;
using Socket = LanSockets::Socket;

asio::ip::address_v4 to_asio(Address address) {
  return asio::ip::address_v4{address.value};
}

constexpr Address all_ones{0xFFFFFFFF};

/// Simulators differ on which broadcast address they use, and a guest needs a socket for each.
std::vector<Address> listening_addresses(Address wanted, const Interface& interface,
                                         PortSharing sharing) {
  if (sharing == PortSharing::ordinary || !interface.is_broadcast(wanted) ||
      !guests_leave_unicast())
    return {wanted};
  // A network of one or two addresses has no broadcast address of its own.
  if (~interface.adapter.netmask <= 1) return {all_ones};
  return {interface.broadcast, all_ones};
}

void open_for_sending(Socket& socket, const NetworkOptions& options, const Interface& interface) {
  socket.open(asio::ip::udp::v4());
  if (!options.dis_to) platform::send_only_by(handle_of(socket), interface.adapter);
  socket.set_option(Socket::broadcast{true});
  socket.set_option(asio::ip::multicast::outbound_interface{to_asio(interface.address)});
  socket.set_option(asio::ip::multicast::hops{options.multicast_ttl});
  socket.bind({to_asio(interface.address), 0});
}

}  // namespace

bool guests_leave_unicast() {
  return platform::bindable(all_ones.value) == all_ones.value;
}

ListeningSocket ListeningSocket::open(asio::io_context& context, const Endpoint& endpoint,
                                      const Interface& interface, PortSharing sharing,
                                      int buffer_bytes) {
  using Kind = platform::Reception::Kind;
  platform::Reception reception{Kind::unicast, endpoint.address.value, interface.adapter};
  if (interface.is_broadcast(endpoint.address)) reception.kind = Kind::broadcast;
  if (endpoint.address.is_multicast()) reception.kind = Kind::multicast;
  Socket socket{context, asio::ip::udp::v4()};
  Address local{platform::prepare_to_listen(handle_of(socket), reception, buffer_bytes)};
  if (sharing == PortSharing::guest && guests_leave_unicast()) local = endpoint.address;
  socket.bind({to_asio(local), endpoint.port});
  if (endpoint.address.is_multicast()) {
    socket.set_option(
        asio::ip::multicast::join_group{to_asio(endpoint.address), to_asio(interface.address)});
  }
  return {std::move(socket), reception};
}

Result<> LanSockets::open(const NetworkOptions& options, const Interface& interface) {
  constexpr int buffer_bytes = 4 << 20;  // Over a second of a transfer at the default rate.
  close();
  Endpoint opening;
  try {
    const auto listen = [&](Port port, const Endpoint& endpoint) {
      opening = endpoint;
      for (const Address address : listening_addresses(endpoint.address, interface, sharing_)) {
        listening_[at(port)].push_back(ListeningSocket::open(context_, {address, endpoint.port},
                                                             interface, sharing_, buffer_bytes));
      }
    };
    listen(Port::transfer, *options.transfer);
    if (options.use_dis) listen(Port::dis, *options.dis);
    // Last, or the system might give it one of the ports that we are to listen on.
    opening = {interface.address};
    open_for_sending(sending_, options, interface);
    self_ = {interface.address, sending_.local_endpoint().port()};
  } catch (const boost::system::system_error& failure) {
    close();
    return Error{Errc::network, to_string(opening),
                 fmt::format("cannot listen here ({})", failure.code().message()),
                 failure.code() == asio::error::address_in_use ||
                         (failure.code() == asio::error::access_denied && opening.port >= 1024)
                     ? "another program has this port to itself: stop it, or choose another port"
                     : fmt::format("check {}, {} and {}", option_name("interface"),
                                   option_name("dis"), option_name("transfer"))};
  }
  return {};
}

void LanSockets::close() noexcept {
  for (std::vector<ListeningSocket>& listeners : listening_) listeners.clear();
  boost::system::error_code ignored;
  sending_.close(ignored);  // NOLINT(bugprone-unused-return-value): it returns `ignored`.
}

}  // namespace repnet::lan

namespace repnet {

Result<NetworkOptions> NetworkOptions::private_loopback() {
  constexpr Address broadcast{0x7FFFFFFF};
  constexpr int max_tries = 100;
  // Below 32768, where Linux starts to hand out ports, so that no socket gets one by chance.
  std::uniform_int_distribution<std::uint16_t> ports{10'000, 32'767};
  std::random_device random;
  std::string reason;
  for (int tries = 0; tries < max_tries; ++tries) {
    const Endpoint dis{broadcast, ports(random)};
    const Endpoint transfer{broadcast, ports(random)};
    try {
      boost::asio::io_context context;
      const auto local = lan::to_asio({platform::bindable(broadcast.value)});
      const lan::LanSockets::Socket first{context, {local, dis.port}};
      const lan::LanSockets::Socket second{context, {local, transfer.port}};
      return NetworkOptions{.dis = dis, .transfer = transfer};
    } catch (const boost::system::system_error& failure) {
      reason = failure.code().message();
    }
  }
  return Error{Errc::network, to_string(broadcast), fmt::format("cannot listen here ({})", reason),
               "bring loopback up, as with 'ip link set lo up'"};
}

}  // namespace repnet
