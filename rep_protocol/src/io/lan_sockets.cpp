#include "io/lan_sockets.hpp"

#include <fmt/format.h>

#include <boost/asio/ip/multicast.hpp>
#include <random>

#include "repnet/detail/option_name.hpp"

namespace repnet::lan {
namespace {

namespace asio = boost::asio;
using Socket = LanSockets::Socket;

asio::ip::address_v4 to_asio(Address address) {
  return asio::ip::address_v4{address.value};
}

platform::Reception open_for_listening(Socket& socket, const Endpoint& endpoint,
                                       const Interface& interface) {
  using Kind = platform::Reception::Kind;
  constexpr int buffer_bytes = 4 << 20;  // Over a second of a transfer at the default rate.
  platform::Reception reception{Kind::unicast, endpoint.address.value, interface.adapter};
  if (interface.is_broadcast(endpoint.address)) reception.kind = Kind::broadcast;
  if (endpoint.address.is_multicast()) reception.kind = Kind::multicast;
  socket.open(asio::ip::udp::v4());
  const Address local{platform::prepare_to_listen(handle_of(socket), reception, buffer_bytes)};
  socket.bind({to_asio(local), endpoint.port});
  if (endpoint.address.is_multicast()) {
    socket.set_option(
        asio::ip::multicast::join_group{to_asio(endpoint.address), to_asio(interface.address)});
  }
  return reception;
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

Result<> LanSockets::open(const NetworkOptions& options, const Interface& interface) {
  close();
  Endpoint opening;
  try {
    const auto listen = [&](Port port, const Endpoint& endpoint) {
      receptions_[at(port)] = open_for_listening(listening(port), opening = endpoint, interface);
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
  for (Socket* socket : {&listening_[0], &listening_[1], &sending_}) {
    boost::system::error_code ignored;
    socket->close(ignored);  // NOLINT(bugprone-unused-return-value): it returns `ignored`.
  }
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
