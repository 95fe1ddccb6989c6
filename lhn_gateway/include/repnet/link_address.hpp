#pragma once

#include <string>

#include "repnet/network.hpp"

namespace repnet {

/// One end of a link between sites: an IPv4 address, an IPv6 address or a host name, and a port.
struct LinkAddress {
  LinkAddress() = default;
  LinkAddress(const Endpoint& given) : ipv4{given} {}  // NOLINT(google-explicit-constructor)
  LinkAddress(std::string name, std::uint16_t port) : ipv4{{}, port}, host{std::move(name)} {}

  /// Reads "192.0.2.7:3002", "[2001:db8::7]:3002" or "site.example.org:3002". It looks nothing up.
  static Result<LinkAddress> parse(std::string_view text);

  [[nodiscard]] std::uint16_t port() const noexcept { return ipv4.port; }
  [[nodiscard]] bool is_ipv6() const noexcept { return host.find(':') != std::string::npos; }
  auto operator<=>(const LinkAddress&) const = default;

  Endpoint ipv4;     ///< Its address is 0 if there is a `host`.
  std::string host;  ///< A name, or an IPv6 address with no brackets.
};

[[nodiscard]] std::string to_string(const LinkAddress& address);

}  // namespace repnet
