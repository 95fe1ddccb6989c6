#pragma once

// Boost 1.74 uses std::exchange without including it.
#include <utility>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "io/interfaces.hpp"
#include "repnet/lan/machine.hpp"

namespace repnet::lan {

/// A program's sockets on one interface: one that listens to each port, and one that sends.
class LanSockets {
 public:
  using Socket = boost::asio::ip::udp::socket;

  explicit LanSockets(boost::asio::io_context& context)
      : listening_{Socket{context}, Socket{context}}, sending_{context} {}

  /// Closes any that were open. After a failure, all are closed.
  Result<> open(const NetworkOptions& options, const Interface& interface);
  void close() noexcept;

  [[nodiscard]] Socket& listening(Port port) { return listening_[at(port)]; }
  [[nodiscard]] Socket& sending() { return sending_; }
  [[nodiscard]] const platform::Reception& reception(Port port) const {
    return receptions_[at(port)];
  }
  /// The sending socket has a port of its own, which is how we know our datagrams when they come
  /// back to us.
  [[nodiscard]] const Endpoint& self() const noexcept { return self_; }

 private:
  std::array<Socket, 2> listening_;
  std::array<platform::Reception, 2> receptions_;
  Socket sending_;
  Endpoint self_;
};

[[nodiscard]] inline platform::SocketHandle handle_of(LanSockets::Socket& socket) {
  return static_cast<platform::SocketHandle>(socket.native_handle());
}

}  // namespace repnet::lan
