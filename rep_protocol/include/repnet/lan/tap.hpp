#pragma once

// Ways to hear UDP traffic whose address and port are not known beforehand. They send nothing.

#include <functional>
#include <memory>
#include <set>
#include <span>

#include "repnet/bytes.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

/// One address of an interface of this machine.
struct LocalInterface {
  std::string name;
  Address address;
  Address broadcast;

  static Result<LocalInterface> with(Address address);
  [[nodiscard]] static std::vector<LocalInterface> all();

  [[nodiscard]] bool is_own(Address other) const noexcept {
    return address.is_loopback() ? other.is_loopback() && other != broadcast : other == address;
  }
  [[nodiscard]] bool is_broadcast(Address other) const noexcept {
    return other == broadcast || other.value == 0xFFFFFFFF;
  }
  auto operator<=>(const LocalInterface&) const = default;
};

class Tap {
 public:
  struct Datagram {
    const LocalInterface& interface;
    Endpoint source;
    Endpoint destination;
    ByteView payload;
  };
  using Visitor = std::function<void(const Datagram&)>;

  virtual ~Tap() = default;
  /// Visits what is waiting, or a bounded part of it. It does not block.
  virtual void drain(const Visitor& visit) = 0;
};

/// Captures each unfragmented UDP datagram that passes the interface, before any firewall of this
/// machine. It takes the privilege that tcpdump does. Unless it is promiscuous, the interface's
/// hardware leaves out the multicast groups that nobody here has joined.
Result<std::unique_ptr<Tap>> open_capture(const LocalInterface& interface, bool is_promiscuous);

/// What other programs of this machine listen to.
struct PortsInUse {
  std::set<std::uint16_t> ports;  ///< Of the UDP sockets that can hear broadcast or multicast.
  std::set<std::pair<std::string, Address>> groups;  ///< By the interface's name.

  /// From the text of Linux's /proc/net/udp and /proc/net/igmp.
  [[nodiscard]] static PortsInUse parse(const std::string& sockets, const std::string& memberships,
                                        std::span<const LocalInterface> interfaces);
  /// Nothing on other systems.
  [[nodiscard]] static PortsInUse read();
};

/// A broadcast address or a multicast group, and a port.
struct ListeningPost {
  LocalInterface interface;
  Endpoint endpoint;
};

struct SocketTap {
  std::unique_ptr<Tap> tap;
  std::set<std::uint16_t> refused_ports;  ///< Other programs keep these to themselves.
};

/// Opens a shared socket at each post, which needs no privilege. @pre guests_leave_unicast()
[[nodiscard]] SocketTap open_socket_tap(std::span<const ListeningPost> posts);

}  // namespace repnet::lan
