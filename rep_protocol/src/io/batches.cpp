#include "io/batches.hpp"

#include <utility>

namespace repnet::lan {

std::span<const platform::Datagram> ReceiveBatch::receive(platform::SocketHandle socket,
                                                          const platform::Reception& reception) {
  for (std::size_t i = 0; i < capacity; ++i) datagrams_[i].bytes = (*buffers_)[i];
  return std::span{datagrams_}.first(platform::receive_datagrams(socket, reception, datagrams_));
}

void SendBatch::add(const Endpoint& destination, ByteView datagram) {
  buffers_[count_].assign(datagram.begin(), datagram.end());
  datagrams_[count_] = {buffers_[count_], destination.address.value, destination.port};
  ++count_;
}

std::size_t SendBatch::send(platform::SocketHandle socket) {
  return platform::send_datagrams(socket, std::span{datagrams_}.first(std::exchange(count_, 0)));
}

}  // namespace repnet::lan
