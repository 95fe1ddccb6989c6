#pragma once

// Many datagrams for each system call, which Asio does not offer.

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <memory>

#include "repnet/bytes.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

class ReceiveBatch {
 public:
  static constexpr std::size_t capacity = 32;

  /// Takes what is waiting, without blocking, and returns how many datagrams that was.
  std::size_t receive(int socket);

  [[nodiscard]] ByteView bytes(std::size_t i) const;
  [[nodiscard]] Endpoint source(std::size_t i) const;

 private:
  /// Real simulators send PDUs far over the standard's 8,192 bytes.
  using Buffers = std::array<std::array<std::uint8_t, 65536>, capacity>;

  // Left uninitialised, so that only the pages that datagrams reach become resident.
  std::unique_ptr<Buffers> buffers_ = std::make_unique_for_overwrite<Buffers>();
  std::array<sockaddr_in, capacity> sources_{};
  std::array<iovec, capacity> vectors_{};
  std::array<mmsghdr, capacity> headers_{};
};

class SendBatch {
 public:
  /// @pre It is not full.
  void add(const Endpoint& destination, ByteView datagram);
  [[nodiscard]] bool is_full() const noexcept { return count_ == capacity; }

  /// Sends and empties the batch. Returns how many datagrams the system refused.
  std::size_t send(int socket);

 private:
  static constexpr std::size_t capacity = 32;
  std::array<Bytes, capacity> datagrams_;
  std::array<sockaddr_in, capacity> destinations_{};
  std::size_t count_ = 0;
};

}  // namespace repnet::lan
