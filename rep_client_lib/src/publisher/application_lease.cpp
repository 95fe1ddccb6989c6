#include "publisher/application_lease.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>

namespace repnet::publisher {

// The lease is a name in Linux's abstract socket namespace, which the kernel frees however the
// process ends. Nothing ever listens on it.
ApplicationLease::ApplicationLease(std::uint16_t site)
    : socket_{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
  constexpr std::uint16_t highest_number = 0xFFFD;
  for (; number_ < highest_number; ++number_) {
    sockaddr_un name{.sun_family = AF_UNIX};
    // Not format_to: Clang 22 cannot link that against Debian 12's libfmt.
    fmt::format("repnet-application-{}-{}", site, number_)
        .copy(&name.sun_path[1], sizeof name.sun_path - 1);
    if (::bind(socket_, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0 ||
        errno != EADDRINUSE)
      return;
  }
}

ApplicationLease::~ApplicationLease() {
  if (socket_ >= 0) ::close(socket_);
}

}  // namespace repnet::publisher
