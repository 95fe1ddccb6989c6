#include "io/socket_address.hpp"

#include <fmt/format.h>
#include <netdb.h>

#include <array>
#include <cstring>
#include <memory>

namespace repnet::gateway {
namespace {

Result<std::vector<SocketAddress>> ask_system(const LinkAddress& address, int flags) {
  const addrinfo hints{.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  const std::string host = address.host.empty() ? to_string(address.ipv4.address) : address.host;
  addrinfo* first = nullptr;
  const int status =
      ::getaddrinfo(host.c_str(), std::to_string(address.port()).c_str(), &hints, &first);
  if (status != 0) {
    return Error{Errc::network, to_string(address),
                 fmt::format("this host cannot be looked up ({})", ::gai_strerror(status)),
                 "check its spelling, and this machine's DNS"};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> list{first, ::freeaddrinfo};
  std::vector<SocketAddress> found;
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
    SocketAddress& one = found.emplace_back(SocketAddress{.length = entry->ai_addrlen});
    std::memcpy(&one.storage, entry->ai_addr, entry->ai_addrlen);
  }
  return found;
}

}  // namespace

Result<std::vector<SocketAddress>> SocketAddress::look_up(const LinkAddress& address) {
  return ask_system(address, 0);
}

std::optional<SocketAddress> SocketAddress::of_number(const LinkAddress& address) {
  if (address.host.empty()) {
    SocketAddress made{.length = sizeof(sockaddr_in)};
    *reinterpret_cast<sockaddr_in*>(&made.storage) = {
        .sin_family = AF_INET,
        .sin_port = htons(address.port()),
        .sin_addr = {htonl(address.ipv4.address.value)}};
    return made;
  }
  const Result<std::vector<SocketAddress>> found = ask_system(address, AI_NUMERICHOST);
  return found ? std::optional{found->front()} : std::nullopt;
}

LinkAddress SocketAddress::number() const {
  if (family() == AF_INET) {
    const auto* ipv4 = reinterpret_cast<const sockaddr_in*>(&storage);
    return Endpoint{{ntohl(ipv4->sin_addr.s_addr)}, ntohs(ipv4->sin_port)};
  }
  std::array<char, NI_MAXHOST> host{};
  ::getnameinfo(get(), length, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  return {host.data(), ntohs(reinterpret_cast<const sockaddr_in6*>(&storage)->sin6_port)};
}

}  // namespace repnet::gateway
