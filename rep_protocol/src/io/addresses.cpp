#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "io/interfaces.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/detail/read_number.hpp"
#include "repnet/lan/lan_mtu.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

Error no_such_interface(std::string_view wanted) {
  std::string choices;
  for (const lan::Interface& known : lan::Interface::all()) {
    choices += fmt::format("{}{} ({})", choices.empty() ? "" : ", ", to_string(known.address),
                           known.adapter.name);
  }
  return {.cause = fmt::format("this machine has no working interface '{}'", wanted),
          .remedy = choices.empty()
                        ? "bring one up, as with 'ip link set lo up'"
                        : fmt::format("give {} one of {}", option_name("interface"), choices)};
}

}  // namespace

Result<Address> Address::parse(std::string_view text) {
  if (const auto parsed = platform::parse_ipv4(std::string{trim(text)})) return Address{*parsed};
  return Error{.cause = fmt::format("'{}' is not an IPv4 address", text),
               .remedy = "give four numbers, such as 192.0.2.7"};
}

Result<Address> Address::of_interface(std::string_view text) {
  if (Result<Address> address = parse(text)) return address;
  for (const lan::Interface& known : lan::Interface::all()) {
    if (known.adapter.name == text) return known.address;
  }
  return no_such_interface(text);
}

Result<Endpoint> Endpoint::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const std::string_view digits =
      colon == std::string_view::npos ? "" : trim(text.substr(colon + 1));
  Endpoint endpoint;
  if (!read_only_number(digits, endpoint.port) || endpoint.port == 0) {
    return Error{.cause = fmt::format("'{}' has no port from 1 to 65535", text),
                 .remedy = "write ADDRESS:PORT, such as 192.0.2.255:3000"};
  }
  REPNET_TRY(endpoint.address, Address::parse(text.substr(0, colon)));
  return endpoint;
}

std::string to_string(Address address) {
  const std::uint32_t value = address.value;
  return fmt::format("{}.{}.{}.{}", value >> 24, value >> 16 & 255, value >> 8 & 255, value & 255);
}

std::string to_string(const Endpoint& endpoint) {
  return fmt::format("{}:{}", to_string(endpoint.address), endpoint.port);
}

std::vector<lan::Interface> lan::Interface::all() {
  const std::vector<platform::Adapter> adapters = platform::adapters();
  std::vector<Interface> found;
  found.reserve(adapters.size());
  for (const platform::Adapter& one : adapters)
    found.push_back({one, Address{one.address}, Address{one.address | ~one.netmask}});
  return found;
}

Result<lan::Interface> lan::Interface::with(Address address) {
  for (Interface& known : all()) {
    // Every address of 127.0.0.0/8 belongs to the loopback interface.
    if (known.address != address && !(known.address.is_loopback() && address.is_loopback()))
      continue;
    known.address = address;
    return known;
  }
  return no_such_interface(to_string(address));
}

std::optional<lan::Interface> lan::Interface::successor() const {
  const std::vector<Interface> known = all();
  auto found = std::ranges::find(known, address, &Interface::address);
  if (found == known.end()) {
    found = std::ranges::find_if(
        known, [this](const Interface& one) { return one.adapter.name == adapter.name; });
  }
  return found == known.end() ? std::nullopt : std::optional{*found};
}

NetworkOptions lan::moved(NetworkOptions options, const Interface& from, const Interface& to) {
  options.interface_address = to.address;
  for (Endpoint* endpoint : {&*options.dis, &*options.transfer}) {
    if (endpoint->address == from.address) {
      endpoint->address = to.address;
    } else if (endpoint->address == from.broadcast) {
      endpoint->address = to.broadcast;
    }
  }
  return options;
}

Result<NetworkOptions> lan::with_defaults(NetworkOptions options, const Interface& interface) {
  constexpr Address transfer_group{0xEFFF5250};  // 239.255.82.80: "RP" in the local scope.
  const bool on_loopback = interface.address.is_loopback();
  if (!options.dis) options.dis = {interface.broadcast, 3000};
  if (!options.transfer)
    options.transfer = {on_loopback ? interface.broadcast : transfer_group, 3001};

  const auto reaches_all = [&](Address address) {
    return address.is_multicast() || interface.is_broadcast(address);
  };
  const auto misplaced = [&](const Endpoint& endpoint, std::string_view also) {
    return Error{
        .file = to_string(endpoint),
        .cause = fmt::format("this address cannot be heard on interface {} ({})",
                             interface.adapter.name, to_string(interface.address)),
        .remedy = fmt::format("choose the interface with {}, or give {}a multicast group or {}",
                              option_name("interface"), also, to_string(interface.broadcast))};
  };
  const Address dis = options.dis->address;
  if (!reaches_all(dis) && dis != interface.address && !(on_loopback && dis.is_loopback())) {
    return misplaced(*options.dis,
                     fmt::format("its own address (with {}), ", option_name("dis-to")));
  }
  if (!reaches_all(options.transfer->address)) return misplaced(*options.transfer, "");
  std::vector<Endpoint> destinations = std::exchange(options.more_dis_to, {});
  if (options.dis_to) destinations.insert(destinations.begin(), *options.dis_to);
  for (const Endpoint& destination : destinations) {
    if (on_loopback && !destination.address.is_loopback()) {
      return Error{.file = to_string(destination),
                   .cause = "this address cannot be reached from loopback",
                   .remedy = "choose the interface with " + option_name("interface")};
    }
    if (!options.dis_to) options.dis_to = destination;
    if (destination != options.dis_to && std::ranges::count(options.more_dis_to, destination) == 0)
      options.more_dis_to.push_back(destination);
  }
  if (options.mtu && *options.mtu < LanMtu::least_mtu) {
    return Error{
        .cause = fmt::format("an MTU of {} is too small", *options.mtu),
        .remedy = fmt::format("give {} {} or more", option_name("mtu"), LanMtu::least_mtu)};
  }
  if (options.use_dis && options.dis->port == options.transfer->port) {
    return Error{.cause = fmt::format("DIS and transfers both have port {}", options.dis->port),
                 .remedy = fmt::format(
                     "give {} a port of its own, so that other simulators are not disturbed",
                     option_name("transfer"))};
  }
  if (options.dis_version < 5 || options.dis_version > 7 ||
      options.numbering.class_base % 32 != 0) {
    return Error{.cause = "the DIS version or the part class cannot be used",
                 .remedy = "give version 5, 6 or 7, and a class that is a multiple of 32"};
  }
  return options;
}

}  // namespace repnet
