#include "repnet/detail/platform/sockets.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>

#include "repnet/detail/descriptor.hpp"

namespace repnet::platform {
namespace {

std::uint32_t address_in(const sockaddr* socket_address) {
  return ntohl(reinterpret_cast<const sockaddr_in*>(socket_address)->sin_addr.s_addr);
}

bool set_option(SocketHandle socket, int level, int name, int value) {
  return ::setsockopt(static_cast<int>(socket), level, name, &value, sizeof value) == 0;
}

/// Needs no privilege from Linux 5.7.
bool bind_to_device(SocketHandle socket, const Adapter& adapter) {
  return ::setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_BINDTODEVICE, adapter.name.data(),
                      static_cast<socklen_t>(adapter.name.size())) == 0;
}

std::size_t mtu_of(const std::string& name) {
  constexpr std::size_t ethernet_mtu = 1500;
  const Descriptor socket{::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  ifreq request{};
  name.copy(static_cast<char*>(request.ifr_name), IFNAMSIZ - 1);
  return ::ioctl(socket.number(), SIOCGIFMTU, &request) == 0 ? request.ifr_mtu : ethernet_mtu;
}

/// Many datagrams for each system call, which Asio does not offer.
struct MessageBatch {
  explicit MessageBatch(std::span<const Datagram> datagrams) {
    for (std::size_t i = 0; i < datagrams.size(); ++i) {
      const auto& [bytes, address, port] = datagrams[i];
      peers[i] = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(address)}};
      vectors[i] = {bytes.data(), bytes.size()};
      headers[i] = {.msg_hdr = {.msg_name = &peers[i],
                                .msg_namelen = sizeof peers[i],
                                .msg_iov = &vectors[i],
                                .msg_iovlen = 1}};
    }
  }

  std::array<sockaddr_in, max_batch> peers;
  std::array<iovec, max_batch> vectors;
  std::array<mmsghdr, max_batch> headers;
};

}  // namespace

std::vector<Adapter> adapters() {
  std::vector<Adapter> found;
  ifaddrs* first = nullptr;
  if (::getifaddrs(&first) != 0) return found;
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list{first, ::freeifaddrs};
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET ||
        (entry->ifa_flags & IFF_UP) == 0) {
      continue;
    }
    const std::string_view label = entry->ifa_name;  // An alias is labelled "eth0:1".
    const std::string name{label.substr(0, label.find(':'))};
    found.push_back({name, ::if_nametoindex(name.c_str()), address_in(entry->ifa_addr),
                     address_in(entry->ifa_netmask), mtu_of(name),
                     (entry->ifa_flags & IFF_RUNNING) != 0});
  }
  return found;
}

// Cloned machines share their machine ID, and containers their hardware addresses.
std::string network_identity(std::uint32_t /*address*/) {
  std::string boot;
  std::ifstream{"/proc/sys/kernel/random/boot_id"} >> boot;
  std::error_code ignored;
  return boot + std::filesystem::read_symlink("/proc/thread-self/ns/net", ignored).string();
}

std::optional<std::uint32_t> parse_ipv4(const std::string& text) {
  in_addr parsed{};
  if (::inet_pton(AF_INET, text.c_str(), &parsed) != 1) return std::nullopt;
  return ntohl(parsed.s_addr);
}

std::uint32_t prepare_to_listen(SocketHandle socket, const Reception& reception, int buffer_bytes) {
  if (!set_option(socket, SOL_SOCKET, SO_RCVBUFFORCE, buffer_bytes))
    set_option(socket, SOL_SOCKET, SO_RCVBUF, buffer_bytes);
  set_option(socket, IPPROTO_IP, IP_MULTICAST_ALL, 0);
  if (reception.kind == Reception::Kind::unicast) return reception.address;
  // A neighbour may have set either option, and shares the port only with those that set the same.
  set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  set_option(socket, SOL_SOCKET, SO_REUSEPORT, 1);
  const bool takes_any =
      reception.kind == Reception::Kind::broadcast && bind_to_device(socket, reception.adapter);
  return takes_any ? INADDR_ANY : reception.address;
}

std::uint32_t bindable(std::uint32_t broadcast) {
  return broadcast;
}

void send_only_by(SocketHandle socket, const Adapter& adapter) {
  bind_to_device(socket, adapter);
}

// The kernel has already left out what the socket was not bound to.
std::size_t receive_datagrams(SocketHandle socket, const Reception& /*reception*/,
                              std::span<Datagram, max_batch> datagrams) {
  MessageBatch batch{datagrams};
  const int count =
      ::recvmmsg(static_cast<int>(socket), batch.headers.data(), max_batch, MSG_DONTWAIT, nullptr);
  for (int i = 0; i < count; ++i) {
    datagrams[i] = {datagrams[i].bytes.first(batch.headers[i].msg_len),
                    ntohl(batch.peers[i].sin_addr.s_addr), ntohs(batch.peers[i].sin_port)};
  }
  return std::max(count, 0);
}

std::size_t send_datagrams(SocketHandle socket, std::span<const Datagram> datagrams) {
  MessageBatch batch{datagrams};
  std::size_t refused = 0;
  for (std::size_t next = 0; next < datagrams.size();) {
    const int sent = ::sendmmsg(static_cast<int>(socket), &batch.headers[next],
                                static_cast<unsigned>(datagrams.size() - next), 0);
    if (sent < 0 && errno == EINTR) continue;
    refused += sent > 0 ? 0 : 1;
    next += sent > 0 ? sent : 1;
  }
  return refused;
}

}  // namespace repnet::platform
