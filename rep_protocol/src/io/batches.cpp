#include "io/batches.hpp"

#include <cerrno>
#include <utility>

namespace repnet::lan {
namespace {

mmsghdr header_for(sockaddr_in& address, iovec& vector) {
  return {.msg_hdr = {.msg_name = &address,
                      .msg_namelen = sizeof address,
                      .msg_iov = &vector,
                      .msg_iovlen = 1}};
}

}  // namespace

std::size_t ReceiveBatch::receive(int socket) {
  for (std::size_t i = 0; i < capacity; ++i) {
    vectors_[i] = {(*buffers_)[i].data(), (*buffers_)[i].size()};
    headers_[i] = header_for(sources_[i], vectors_[i]);
  }
  return std::max(0, ::recvmmsg(socket, headers_.data(), capacity, MSG_DONTWAIT, nullptr));
}

ByteView ReceiveBatch::bytes(std::size_t i) const {
  return ByteView{(*buffers_)[i]}.first(headers_[i].msg_len);
}

Endpoint ReceiveBatch::source(std::size_t i) const {
  return {Address{ntohl(sources_[i].sin_addr.s_addr)}, ntohs(sources_[i].sin_port)};
}

void SendBatch::add(const Endpoint& destination, ByteView datagram) {
  datagrams_[count_].assign(datagram.begin(), datagram.end());
  destinations_[count_++] = {.sin_family = AF_INET,
                             .sin_port = htons(destination.port),
                             .sin_addr = {htonl(destination.address.value)}};
}

std::size_t SendBatch::send(int socket) {
  const std::size_t count = std::exchange(count_, 0);
  if (count == 0) return 0;
  std::array<iovec, capacity> vectors{};
  std::array<mmsghdr, capacity> headers{};
  for (std::size_t i = 0; i < count; ++i) {
    vectors[i] = {datagrams_[i].data(), datagrams_[i].size()};
    headers[i] = header_for(destinations_[i], vectors[i]);
  }
  // The socket blocks, so a link slower than our pace slows us down and loses nothing.
  std::size_t refused = 0;
  for (std::size_t next = 0; next < count;) {
    const int sent = ::sendmmsg(socket, &headers[next], static_cast<unsigned>(count - next), 0);
    if (sent < 0 && errno == EINTR) continue;
    refused += sent > 0 ? 0 : 1;
    next += sent > 0 ? sent : 1;
  }
  return refused;
}

}  // namespace repnet::lan
