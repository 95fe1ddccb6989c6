#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "io/socket_address.hpp"
#include "repnet/bytes.hpp"
#include "repnet/detail/descriptor.hpp"

namespace repnet::gateway {

/// A UDP socket that faces the other sites, with a thread that listens to it.
class LinkSocket {
 public:
  using Handler = std::function<void(const SocketAddress& source, Bytes datagram)>;

  /// One in IPv6 takes nothing of IPv4.
  static Result<std::unique_ptr<LinkSocket>> open(const SocketAddress& address);
  LinkSocket(Descriptor descriptor, const SocketAddress& address)
      : descriptor_{std::move(descriptor)}, address_{address} {}
  LinkSocket(const LinkSocket&) = delete;
  LinkSocket& operator=(const LinkSocket&) = delete;
  ~LinkSocket() { stop(); }

  void start(Handler handler);
  void stop();

  /// Never waits, and returns errno's number for a datagram that could not be sent.
  [[nodiscard]] int send(const SocketAddress& destination, ByteView datagram) const;
  [[nodiscard]] const SocketAddress& address() const noexcept { return address_; }

 private:
  Descriptor descriptor_;
  SocketAddress address_;
  std::jthread thread_;
};

/// The MTU of the route to an address, as far as the system knows it. It sends nothing.
[[nodiscard]] std::optional<std::size_t> route_mtu(const SocketAddress& destination);

}  // namespace repnet::gateway
