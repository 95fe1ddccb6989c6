#pragma once

// Boost 1.74 uses std::exchange without including it.
#include <utility>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <vector>

#include "io/interfaces.hpp"
#include "repnet/lan/machine.hpp"

namespace repnet::lan {

/// Whether a socket that listens for broadcasts also takes the unicast that comes to its port. A
/// guest's does not: see open_guest_driver().
enum class PortSharing : std::uint8_t { ordinary, guest };

struct ListeningSocket {
  boost::asio::ip::udp::socket socket;
  platform::Reception reception;

  /// Throws boost::system::system_error.
  static ListeningSocket open(boost::asio::io_context& context, const Endpoint& endpoint,
                              const Interface& interface, PortSharing sharing, int buffer_bytes);
};

/// A program's sockets on one interface: those that listen to each port, and one that sends.
class LanSockets {
 public:
  using Socket = boost::asio::ip::udp::socket;

  LanSockets(boost::asio::io_context& context, PortSharing sharing)
      : context_{context}, sharing_{sharing}, sending_{context} {}

  /// Closes any that were open. After a failure, all are closed.
  Result<> open(const NetworkOptions& options, const Interface& interface);
  void close() noexcept;

  [[nodiscard]] std::span<ListeningSocket> listening(Port port) { return listening_[at(port)]; }
  [[nodiscard]] Socket& sending() { return sending_; }
  /// The sending socket has a port of its own, which is how we know our datagrams when they come
  /// back to us.
  [[nodiscard]] const Endpoint& self() const noexcept { return self_; }

 private:
  boost::asio::io_context& context_;
  PortSharing sharing_;
  std::array<std::vector<ListeningSocket>, 2> listening_;
  Socket sending_;
  Endpoint self_;
};

[[nodiscard]] inline platform::SocketHandle handle_of(LanSockets::Socket& socket) {
  return static_cast<platform::SocketHandle>(socket.native_handle());
}

}  // namespace repnet::lan
