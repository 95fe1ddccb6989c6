#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "repnet/bytes.hpp"
#include "repnet/network.hpp"

namespace repnet::gateway {

/// The UDP socket that faces the other sites, with a thread that listens to it.
class LinkSocket {
 public:
  using Handler = std::function<void(const Endpoint& source, Bytes datagram)>;

  static Result<std::unique_ptr<LinkSocket>> open(const Endpoint& address);
  explicit LinkSocket(int descriptor) : descriptor_{descriptor} {}
  LinkSocket(const LinkSocket&) = delete;
  LinkSocket& operator=(const LinkSocket&) = delete;
  ~LinkSocket();

  void start(Handler handler);
  void stop();

  /// Never waits. A datagram that cannot be sent is lost, as it might be on the link.
  void send(const Endpoint& destination, ByteView datagram) const;
  [[nodiscard]] Endpoint address() const noexcept;

 private:
  int descriptor_;
  std::jthread thread_;
};

}  // namespace repnet::gateway
