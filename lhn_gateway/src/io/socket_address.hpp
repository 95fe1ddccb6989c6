#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <vector>

#include "repnet/link_address.hpp"

namespace repnet::gateway {

/// An address in either family, as the system takes it.
struct SocketAddress {
  /// All that the name stands for, in the system's order of preference. It waits for DNS.
  static Result<std::vector<SocketAddress>> look_up(const LinkAddress& address);
  /// Nothing for a name.
  [[nodiscard]] static std::optional<SocketAddress> of_number(const LinkAddress& address);

  [[nodiscard]] int family() const noexcept { return storage.ss_family; }
  [[nodiscard]] sockaddr* get() noexcept { return reinterpret_cast<sockaddr*>(&storage); }
  [[nodiscard]] const sockaddr* get() const noexcept {
    return reinterpret_cast<const sockaddr*>(&storage);
  }
  /// In the one spelling that the system gives it.
  [[nodiscard]] LinkAddress number() const;

  sockaddr_storage storage{};
  socklen_t length = sizeof storage;
};

}  // namespace repnet::gateway
