#include "repnet/lan/tap.hpp"

#include <algorithm>
#include <fstream>
#include <list>
#include <sstream>

#include "io/batches.hpp"
#include "io/lan_sockets.hpp"
#include "repnet/byte_io.hpp"
#include "repnet/detail/read_number.hpp"
#include "repnet/try.hpp"

namespace repnet::lan {
namespace {

LocalInterface local_form(const Interface& interface) {
  return {interface.adapter.name, interface.address, interface.broadcast};
}

/// The kernel prints an address's four bytes, in network order, as one native number.
std::optional<Address> parse_kernel_address(std::string_view hex) {
  std::uint32_t native = 0;
  if (hex.size() != 8 || !read_only_number(hex, native, 16)) return std::nullopt;
  const auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(native);
  return Address{ByteReader{bytes}.read<std::uint32_t>()};
}

/// Calls `visit` with the first two words of each line.
void for_each_row(const std::string& table,
                  const std::function<void(std::string_view, std::string_view)>& visit) {
  std::istringstream lines{table};
  for (std::string line; std::getline(lines, line);) {
    std::string first;
    std::string second;
    if (std::istringstream{line} >> first >> second) visit(first, second);
  }
}

std::string read_kernel_table(const char* path) {
  std::ostringstream text;
  text << std::ifstream{path}.rdbuf();
  return text.str();
}

class SharedSockets final : public Tap {
 public:
  /// False if the system refuses.
  bool listen(const ListeningPost& post) {
    constexpr int buffer_bytes = 256 << 10;
    const Result<Interface> interface = Interface::with(post.interface.address);
    if (!interface) return false;
    try {
      listeners_.emplace_back(post, ListeningSocket::open(context_, post.endpoint, *interface,
                                                          PortSharing::guest, buffer_bytes));
    } catch (const boost::system::system_error&) {
      return false;
    }
    return true;
  }

  void drain(const Visitor& visit) override {
    for (auto& [post, listener] : listeners_) {
      for (const auto& [bytes, address, port] :
           incoming_.receive(handle_of(listener.socket), listener.reception)) {
        visit({post.interface, {{address}, port}, post.endpoint, bytes});
      }
    }
  }

 private:
  boost::asio::io_context context_;
  std::list<std::pair<ListeningPost, ListeningSocket>> listeners_;
  ReceiveBatch incoming_;
};

}  // namespace

Result<LocalInterface> LocalInterface::with(Address address) {
  REPNET_TRY(const Interface interface, Interface::with(address));
  return local_form(interface);
}

std::vector<LocalInterface> LocalInterface::all() {
  std::vector<LocalInterface> found;
  std::ranges::transform(Interface::all(), std::back_inserter(found), local_form);
  return found;
}

PortsInUse PortsInUse::parse(const std::string& sockets, const std::string& memberships,
                             std::span<const LocalInterface> interfaces) {
  PortsInUse found;
  // "12: 00000000:0BB8 ..."
  for_each_row(sockets, [&](std::string_view /*slot*/, std::string_view local) {
    const std::size_t colon = local.find(':');
    const std::optional<Address> address = parse_kernel_address(local.substr(0, colon));
    std::uint16_t port = 0;
    if (!address || !read_only_number(local.substr(colon + 1), port, 16)) return;
    const auto is_broadcast = [&](const auto& one) { return one.is_broadcast(*address); };
    if (*address == Address{} || address->is_multicast() ||
        std::ranges::any_of(interfaces, is_broadcast)) {
      found.ports.insert(port);
    }
  });
  // "2 eth0 : 1 V3", and below it "5052FFEF 1 ..." for each group. A long name touches the colon.
  std::string device;
  for_each_row(memberships, [&](std::string_view first, std::string_view second) {
    const std::optional<Address> group = parse_kernel_address(first);
    if (!group) device = second.substr(0, second.find(':'));
    if (group && group->is_multicast()) found.groups.emplace(device, *group);
  });
  return found;
}

PortsInUse PortsInUse::read() {
  return parse(read_kernel_table("/proc/net/udp"), read_kernel_table("/proc/net/igmp"),
               LocalInterface::all());
}

SocketTap open_socket_tap(std::span<const ListeningPost> posts) {
  auto sockets = std::make_unique<SharedSockets>();
  std::set<std::uint16_t> refused;
  for (const ListeningPost& post : posts) {
    if (!sockets->listen(post)) refused.insert(post.endpoint.port);
  }
  return {std::move(sockets), std::move(refused)};
}

}  // namespace repnet::lan
