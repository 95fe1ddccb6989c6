#include "repnet/detail/platform/sockets.hpp"

#include <winsock2.h>
#include <ws2tcpip.h>
// These need the two above.
#include <iphlpapi.h>
#include <mswsock.h>

#include <array>
#include <cstring>

#include "repnet/path_text.hpp"

namespace repnet::platform {
namespace {

void set_option(SocketHandle socket, int level, int name, DWORD value) {
  ::setsockopt(socket, level, name, reinterpret_cast<const char*>(&value), sizeof value);
}

LPFN_WSARECVMSG find_recvmsg(SocketHandle socket) {
  GUID name = WSAID_WSARECVMSG;
  LPFN_WSARECVMSG function = nullptr;
  DWORD size = 0;
  ::WSAIoctl(socket, SIO_GET_EXTENSION_FUNCTION_POINTER, &name, sizeof name,
             static_cast<void*>(&function), sizeof function, &size, nullptr, nullptr);
  return function;
}

/// Windows cannot bind a socket to an interface or a group, so each datagram is checked instead.
bool is_wanted(WSAMSG& message, const Reception& reception) {
  if (reception.kind == Reception::Kind::unicast) return true;
  for (WSACMSGHDR* header = WSA_CMSG_FIRSTHDR(&message); header != nullptr;
       header = WSA_CMSG_NXTHDR(&message, header)) {
    if (header->cmsg_level != IPPROTO_IP || header->cmsg_type != IP_PKTINFO) continue;
    IN_PKTINFO arrival{};
    std::memcpy(&arrival, WSA_CMSG_DATA(header), sizeof arrival);
    return arrival.ipi_ifindex == reception.adapter.index &&
           (reception.kind == Reception::Kind::broadcast ||
            ::ntohl(arrival.ipi_addr.s_addr) == reception.address);
  }
  return false;
}

enum class Arrival : std::uint8_t { nothing, unwanted, wanted };

Arrival receive_one(SocketHandle socket, const Reception& reception, Datagram& datagram) {
  static const auto recvmsg = find_recvmsg(socket);
  sockaddr_in source{};
  WSABUF bytes{static_cast<ULONG>(datagram.bytes.size()),
               reinterpret_cast<char*>(datagram.bytes.data())};
  alignas(WSACMSGHDR) std::array<char, 128> control{};
  WSAMSG message{.name = reinterpret_cast<sockaddr*>(&source),
                 .namelen = sizeof source,
                 .lpBuffers = &bytes,
                 .dwBufferCount = 1,
                 .Control = {sizeof control, control.data()}};
  DWORD size = 0;
  if (recvmsg == nullptr) return Arrival::nothing;
  if (recvmsg(socket, &message, &size, nullptr, nullptr) != 0)
    return ::WSAGetLastError() == WSAEWOULDBLOCK ? Arrival::nothing : Arrival::unwanted;
  if (!is_wanted(message, reception)) return Arrival::unwanted;
  datagram = {datagram.bytes.first(size), ::ntohl(source.sin_addr.s_addr),
              ::ntohs(source.sin_port)};
  return Arrival::wanted;
}

/// Calls `visit` with each address of each adapter that is up.
template <class Visit>
void for_each_address(Visit visit) {
  constexpr ULONG flags =
      GAA_FLAG_SKIP_ANYCAST | GAA_FLAG_SKIP_MULTICAST | GAA_FLAG_SKIP_DNS_SERVER;
  std::vector<IP_ADAPTER_ADDRESSES> list;
  ULONG status = ERROR_BUFFER_OVERFLOW;
  for (ULONG size = 16 << 10; status == ERROR_BUFFER_OVERFLOW;) {
    list.resize(size / sizeof(IP_ADAPTER_ADDRESSES) + 1);
    status = ::GetAdaptersAddresses(AF_INET, flags, nullptr, list.data(), &size);
  }
  if (status != NO_ERROR) return;
  for (const IP_ADAPTER_ADDRESSES* adapter = list.data(); adapter != nullptr;
       adapter = adapter->Next) {
    if (adapter->OperStatus != IfOperStatusUp) continue;
    for (const auto* own = adapter->FirstUnicastAddress; own != nullptr; own = own->Next) {
      const auto* address = reinterpret_cast<const sockaddr_in*>(own->Address.lpSockaddr);
      visit(*adapter, ::ntohl(address->sin_addr.s_addr), own->OnLinkPrefixLength);
    }
  }
}

}  // namespace

std::vector<Adapter> adapters() {
  std::vector<Adapter> found;
  for_each_address([&](const IP_ADAPTER_ADDRESSES& adapter, std::uint32_t address, int prefix) {
    found.push_back({to_text(adapter.FriendlyName), adapter.IfIndex, address,
                     static_cast<std::uint32_t>(~(0xFFFFFFFFULL >> prefix)), adapter.Mtu});
  });
  return found;
}

// The adapter's GUID, and its hardware address, which a cloned machine does not keep.
std::string network_identity(std::uint32_t address) {
  std::string identity;
  for_each_address([&](const IP_ADAPTER_ADDRESSES& adapter, std::uint32_t own, int /*prefix*/) {
    if (own != address) return;
    identity = adapter.AdapterName;
    const auto hardware = std::span{adapter.PhysicalAddress}.first(adapter.PhysicalAddressLength);
    identity.append(hardware.begin(), hardware.end());
  });
  return identity;
}

std::optional<std::uint32_t> parse_ipv4(const std::string& text) {
  in_addr parsed{};
  if (::inet_pton(AF_INET, text.c_str(), &parsed) != 1) return std::nullopt;
  return ::ntohl(parsed.s_addr);
}

std::uint32_t prepare_to_listen(SocketHandle socket, const Reception& reception, int buffer_bytes) {
  set_option(socket, SOL_SOCKET, SO_RCVBUF, buffer_bytes);
  u_long never_blocks = 1;
  ::ioctlsocket(socket, static_cast<long>(FIONBIO), &never_blocks);
  // Otherwise a neighbour's closed port would show as the failure of a later receive.
  BOOL reports_resets = FALSE;
  DWORD size = 0;
  ::WSAIoctl(socket, SIO_UDP_CONNRESET, &reports_resets, sizeof reports_resets, nullptr, 0, &size,
             nullptr, nullptr);
  if (reception.kind == Reception::Kind::unicast) {
    set_option(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
    return reception.address;
  }
  set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  set_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
  return INADDR_ANY;
}

std::uint32_t bindable(std::uint32_t /*broadcast*/) {
  return INADDR_ANY;
}

void send_only_by(SocketHandle socket, const Adapter& adapter) {
  set_option(socket, IPPROTO_IP, IP_UNICAST_IF, ::htonl(adapter.index));
}

std::size_t receive_datagrams(SocketHandle socket, const Reception& reception,
                              std::span<Datagram, max_batch> datagrams) {
  // So that a flood on another interface cannot hold the thread here.
  constexpr std::size_t max_tries = 8 * max_batch;
  std::size_t count = 0;
  for (std::size_t tries = 0; tries < max_tries && count < max_batch; ++tries) {
    const Arrival arrival = receive_one(socket, reception, datagrams[count]);
    if (arrival == Arrival::nothing) break;
    if (arrival == Arrival::wanted) ++count;
  }
  return count;
}

std::size_t send_datagrams(SocketHandle socket, std::span<const Datagram> datagrams) {
  std::size_t refused = 0;
  for (const auto& [bytes, address, port] : datagrams) {
    sockaddr_in destination{.sin_family = AF_INET, .sin_port = ::htons(port)};
    destination.sin_addr.s_addr = ::htonl(address);
    if (::sendto(socket, reinterpret_cast<const char*>(bytes.data()),
                 static_cast<int>(bytes.size()), 0, reinterpret_cast<const sockaddr*>(&destination),
                 sizeof destination) == SOCKET_ERROR) {
      ++refused;
    }
  }
  return refused;
}

}  // namespace repnet::platform
