#include "io/link_socket.hpp"

#include <fmt/format.h>

#include <array>
#include <system_error>

#include "repnet/detail/catching.hpp"

namespace repnet::gateway {

Result<std::unique_ptr<LinkSocket>> LinkSocket::open(const SocketAddress& address) {
  Descriptor socket{::socket(address.family(), SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  const auto set = [&socket](int level, int name, int value) {
    return ::setsockopt(socket.number(), level, name, &value, sizeof value) == 0;
  };
  if (socket) {
    constexpr int buffer_bytes = 4 << 20;
    if (!set(SOL_SOCKET, SO_RCVBUFFORCE, buffer_bytes)) set(SOL_SOCKET, SO_RCVBUF, buffer_bytes);
    if (address.family() == AF_INET6) set(IPPROTO_IPV6, IPV6_V6ONLY, 1);
  }
  SocketAddress bound;
  if (!socket || ::bind(socket.number(), address.get(), address.length) != 0 ||
      ::getsockname(socket.number(), bound.get(), &bound.length) != 0) {
    const int number = errno;
    return Error{Errc::network, to_string(address.number()),
                 fmt::format("cannot listen here ({})", std::generic_category().message(number)),
                 "give --link an address of this machine, and a port that is free"};
  }
  return std::make_unique<LinkSocket>(std::move(socket), bound);
}

void LinkSocket::start(Handler handler) {
  thread_ = std::jthread{[this, handler = std::move(handler)](const std::stop_token& stop) {
    std::array<std::uint8_t, 2048> buffer{};
    while (!stop.stop_requested()) {
      SocketAddress source;
      const ssize_t size = ::recvfrom(descriptor_.number(), buffer.data(), buffer.size(), 0,
                                      source.get(), &source.length);
      if (size <= 0) continue;
      // With no memory for it, a datagram is lost as if on the link.
      static_cast<void>(
          catching([&] { handler(source, Bytes(buffer.begin(), buffer.begin() + size)); }));
    }
  }};
}

void LinkSocket::stop() {
  if (!thread_.request_stop()) return;
  // Linux wakes a blocked reader, though it reports an error.
  ::shutdown(descriptor_.number(), SHUT_RD);
  thread_.join();
}

int LinkSocket::send(const SocketAddress& destination, ByteView datagram) const {
  const ssize_t sent = ::sendto(descriptor_.number(), datagram.data(), datagram.size(),
                                MSG_DONTWAIT, destination.get(), destination.length);
  return sent < 0 ? errno : 0;
}

std::optional<std::size_t> route_mtu(const SocketAddress& destination) {
  const Descriptor socket{::socket(destination.family(), SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  const bool is_ipv6 = destination.family() == AF_INET6;
  int mtu = 0;
  socklen_t length = sizeof mtu;
  if (::connect(socket.number(), destination.get(), destination.length) != 0 ||
      ::getsockopt(socket.number(), is_ipv6 ? IPPROTO_IPV6 : IPPROTO_IP,
                   is_ipv6 ? IPV6_MTU : IP_MTU, &mtu, &length) != 0) {
    return std::nullopt;
  }
  return mtu;
}

}  // namespace repnet::gateway
