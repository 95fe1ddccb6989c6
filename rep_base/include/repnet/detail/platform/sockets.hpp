#pragma once

// What differs between systems in UDP and network interfaces, beyond what Asio hides. Addresses
// are IPv4, with 127.0.0.1 as 0x7F000001.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace repnet::platform {

using SocketHandle = std::intptr_t;

/// One address of an interface that is up.
struct Adapter {
  std::string name;  ///< As the system's own tools show it.
  unsigned index = 0;
  std::uint32_t address = 0;
  std::uint32_t netmask = 0;
  std::size_t mtu = 0;
  bool has_carrier = true;
};

[[nodiscard]] std::vector<Adapter> adapters();
/// Bytes that tell this holder of the address from any other, as on a second private network. They
/// stay the same at least until the machine restarts.
[[nodiscard]] std::string network_identity(std::uint32_t address);
[[nodiscard]] std::optional<std::uint32_t> parse_ipv4(const std::string& text);

/// What a socket listens to.
struct Reception {
  enum class Kind : std::uint8_t { unicast, broadcast, multicast };

  Kind kind = Kind::unicast;
  std::uint32_t address = 0;
  Adapter adapter;
};

/// Sets the options of a new socket, and returns the address to bind it to. Other programs may then
/// share a broadcast or multicast port. Simulators differ on which broadcast address they use, so
/// any that comes to the interface is taken.
[[nodiscard]] std::uint32_t prepare_to_listen(SocketHandle socket, const Reception& reception,
                                              int buffer_bytes);
/// What to bind to in place of this broadcast address, to find out whether a port is free there.
[[nodiscard]] std::uint32_t bindable(std::uint32_t broadcast);
/// What the socket sends leaves by this interface, whatever the routes say.
void send_only_by(SocketHandle socket, const Adapter& adapter);

struct Datagram {
  std::span<std::uint8_t> bytes;
  std::uint32_t address = 0;  ///< Of the other end, as is the port.
  std::uint16_t port = 0;
};

inline constexpr std::size_t max_batch = 32;

/// Fills the first of these with what is waiting, without blocking, shortens their views to what
/// came, and returns how many. It takes nothing that `reception` leaves out.
[[nodiscard]] std::size_t receive_datagrams(SocketHandle socket, const Reception& reception,
                                            std::span<Datagram, max_batch> datagrams);
/// Blocks while the link is busy, and returns how many the system refused.
/// @pre There are at most `max_batch`.
[[nodiscard]] std::size_t send_datagrams(SocketHandle socket, std::span<const Datagram> datagrams);

}  // namespace repnet::platform
