#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "repnet/dis/tag.hpp"
#include "repnet/error.hpp"

namespace repnet {

/// An IPv4 address.
struct Address {
  std::uint32_t value = 0;  ///< 127.0.0.1 is 0x7F000001.

  [[nodiscard]] static constexpr Address loopback() noexcept { return {0x7F000001}; }
  /// Reads a dotted address.
  static Result<Address> parse(std::string_view text);
  /// Reads a dotted address, or the name of an interface that has one, such as "eth0".
  static Result<Address> of_interface(std::string_view text);

  [[nodiscard]] constexpr bool is_loopback() const noexcept { return value >> 24 == 127; }
  [[nodiscard]] constexpr bool is_multicast() const noexcept { return value >> 28 == 14; }
  auto operator<=>(const Address&) const = default;
};

struct Endpoint {
  Address address;
  std::uint16_t port = 0;

  /// Reads "ADDRESS:PORT".
  static Result<Endpoint> parse(std::string_view text);
  auto operator<=>(const Endpoint&) const = default;
};

[[nodiscard]] std::string to_string(Address address);
[[nodiscard]] std::string to_string(const Endpoint& endpoint);

/// Where an exercise is. With the defaults, nothing leaves the machine.
struct NetworkOptions {
  Address interface_address = Address::loopback();  ///< No other interface is used.
  /// Broadcast, multicast or our own address. Default: the interface's broadcast, port 3000.
  std::optional<Endpoint> dis;
  /// Where DIS is sent, if not to `dis`.
  std::optional<Endpoint> dis_to;
  /// Broadcast or multicast. Default: 239.255.82.80:3001, or the broadcast address on loopback.
  std::optional<Endpoint> transfer;
  /// False for a program with its own DIS, HLA or TENA middleware: no DIS socket is opened, and
  /// requests travel on the transfer port.
  bool use_dis = true;
  std::uint8_t exercise = 1;
  std::uint8_t dis_version = 7;  ///< Of what we send. Versions 5, 6 and 7 are all read.
  std::uint8_t multicast_ttl = 1;
  dis::Numbering numbering;
  /// Further places that DIS is sent to, besides `dis_to`.
  std::vector<Endpoint> more_dis_to;
  /// The largest IP packet that the network carries, from 576, if that is less than the interface's
  /// MTU. Without it, a smaller MTU is found by trial.
  std::optional<std::uint16_t> mtu;

  /// Loopback, on two ports that are free now: an exercise that meets no other on this machine.
  static Result<NetworkOptions> private_loopback();
};

}  // namespace repnet
