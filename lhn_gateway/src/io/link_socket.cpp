#include "io/link_socket.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include "repnet/detail/catching.hpp"

namespace repnet::gateway {
namespace {

sockaddr_in to_system(const Endpoint& endpoint) {
  return {.sin_family = AF_INET,
          .sin_port = htons(endpoint.port),
          .sin_addr = {htonl(endpoint.address.value)}};
}

Endpoint from_system(const sockaddr_in& address) {
  return {{ntohl(address.sin_addr.s_addr)}, ntohs(address.sin_port)};
}

}  // namespace

Result<std::unique_ptr<LinkSocket>> LinkSocket::open(const Endpoint& address) {
  auto socket = std::make_unique<LinkSocket>(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  constexpr int buffer_bytes = 4 << 20;
  ::setsockopt(socket->descriptor_, SOL_SOCKET, SO_RCVBUF, &buffer_bytes, sizeof buffer_bytes);
  const sockaddr_in local = to_system(address);
  if (::bind(socket->descriptor_, reinterpret_cast<const sockaddr*>(&local), sizeof local) != 0) {
    return Error{Errc::network, to_string(address),
                 fmt::format("cannot listen here ({})", std::generic_category().message(errno)),
                 "give --link an address of this machine, and a port that is free"};
  }
  return socket;
}

LinkSocket::~LinkSocket() {
  stop();
  ::close(descriptor_);
}

void LinkSocket::start(Handler handler) {
  thread_ = std::jthread{[this, handler = std::move(handler)](const std::stop_token& stop) {
    std::array<std::uint8_t, 2048> buffer{};
    while (!stop.stop_requested()) {
      sockaddr_in source{};
      socklen_t length = sizeof source;
      const ssize_t size = ::recvfrom(descriptor_, buffer.data(), buffer.size(), 0,
                                      reinterpret_cast<sockaddr*>(&source), &length);
      if (size <= 0) continue;
      // With no memory for it, a datagram is lost as if on the link.
      static_cast<void>(catching(
          [&] { handler(from_system(source), Bytes(buffer.begin(), buffer.begin() + size)); }));
    }
  }};
}

void LinkSocket::stop() {
  if (!thread_.request_stop()) return;
  ::shutdown(descriptor_, SHUT_RD);  // Linux wakes a blocked reader, though it reports an error.
  thread_.join();
}

void LinkSocket::send(const Endpoint& destination, ByteView datagram) const {
  const sockaddr_in remote = to_system(destination);
  ::sendto(descriptor_, datagram.data(), datagram.size(), MSG_DONTWAIT,
           reinterpret_cast<const sockaddr*>(&remote), sizeof remote);
}

Endpoint LinkSocket::address() const noexcept {
  sockaddr_in local{};
  socklen_t length = sizeof local;
  ::getsockname(descriptor_, reinterpret_cast<sockaddr*>(&local), &length);
  return from_system(local);
}

}  // namespace repnet::gateway
