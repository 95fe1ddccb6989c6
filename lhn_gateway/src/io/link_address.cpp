#include "repnet/link_address.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "repnet/detail/read_number.hpp"
#include "repnet/text.hpp"

namespace repnet {
namespace {

/// Its zone, as in "fe80::7%eth0", is left for the system to judge.
bool is_ipv6_address(std::string_view host) {
  in6_addr parsed{};
  return printable(host) == host && host.find_first_of("\"\\") == std::string_view::npos &&
         ::inet_pton(AF_INET6, std::string{host.substr(0, host.find('%'))}.c_str(), &parsed) == 1;
}

/// Digits and dots alone are a mistyped IPv4 address, which the system would read in its own way.
bool is_host_name(std::string_view host) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '.' || letter == '_';
  };
  return std::ranges::all_of(host, is_allowed) &&
         host.find_first_not_of("0123456789.") != std::string_view::npos;
}

}  // namespace

Result<LinkAddress> LinkAddress::parse(std::string_view text) {
  if (const Result<Endpoint> ipv4 = Endpoint::parse(text)) return LinkAddress{*ipv4};
  const std::size_t colon = text.rfind(':');
  const std::string_view host = trim(text.substr(0, colon));
  std::uint16_t port = 0;
  if (colon != std::string_view::npos && read_only_number(trim(text.substr(colon + 1)), port) &&
      port != 0) {
    if (is_host_name(host)) return LinkAddress{to_lower(host), port};
    if (host.starts_with('[') && host.ends_with(']')) {
      const std::string_view inner = host.substr(1, host.size() - 2);
      if (is_ipv6_address(inner)) return LinkAddress{std::string{inner}, port};
    }
  }
  return Error{.cause = fmt::format("'{}' is not a host and a port from 1 to 65535", text),
               .remedy = "write it as 192.0.2.7:3002, site.example.org:3002 or [2001:db8::7]:3002"};
}

std::string to_string(const LinkAddress& address) {
  if (address.host.empty()) return to_string(address.ipv4);
  return address.is_ipv6() ? fmt::format("[{}]:{}", address.host, address.port())
                           : fmt::format("{}:{}", address.host, address.port());
}

}  // namespace repnet
