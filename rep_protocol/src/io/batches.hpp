#pragma once

// Buffers for moving many datagrams in each call.

#include <array>
#include <memory>

#include "repnet/bytes.hpp"
#include "repnet/detail/platform/sockets.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

class ReceiveBatch {
 public:
  static constexpr std::size_t capacity = platform::max_batch;

  /// Takes what is waiting, without blocking. The result lasts until the next call.
  std::span<const platform::Datagram> receive(platform::SocketHandle socket,
                                              const platform::Reception& reception);

 private:
  /// Real simulators send PDUs far over the standard's 8,192 bytes.
  using Buffers = std::array<std::array<std::uint8_t, 65536>, capacity>;

  // Left uninitialised, so that only the pages that datagrams reach become resident.
  std::unique_ptr<Buffers> buffers_ = std::make_unique_for_overwrite<Buffers>();
  std::array<platform::Datagram, capacity> datagrams_;
};

class SendBatch {
 public:
  /// @pre It is not full.
  void add(const Endpoint& destination, ByteView datagram);
  [[nodiscard]] bool is_full() const noexcept { return count_ == platform::max_batch; }

  /// Sends and empties the batch. Returns how many datagrams the system refused. It blocks, so a
  /// link slower than our pace slows us down and loses nothing.
  std::size_t send(platform::SocketHandle socket);

 private:
  std::array<Bytes, platform::max_batch> buffers_;
  std::array<platform::Datagram, platform::max_batch> datagrams_;
  std::size_t count_ = 0;
};

}  // namespace repnet::lan
