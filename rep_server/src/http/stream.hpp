#pragma once

#include <filesystem>
#include <memory>

#include "http/message.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace repnet::server::http {

using TlsContext = std::shared_ptr<ssl_ctx_st>;

Result<TlsContext> make_tls_context(const std::filesystem::path& certificate,
                                    const std::filesystem::path& private_key);

/// Reads and writes a non-blocking socket, with TLS or without.
class Stream {
 public:
  enum class State : std::uint8_t { ready, wants_read, wants_write, closed };
  struct Step {
    State state = State::ready;
    std::size_t bytes = 0;
  };

  /// Plain if `tls` is null. The caller keeps the socket.
  Stream(int socket, const TlsContext& tls);

  Step read(std::span<char> into);
  /// Sends some of `head`, or all of it and some of `length` bytes of the content from `offset`.
  Step write(std::string_view head, const Content* content, std::uint64_t offset,
             std::uint64_t length);
  /// Tells the peer that no more is coming.
  void shut_down();

  /// Whether bytes have been read from the socket that read() has yet to give.
  [[nodiscard]] bool has_pending() const;

 private:
  Step write_tls(std::string_view head, const Content* content, std::uint64_t offset,
                 std::uint64_t length);
  [[nodiscard]] Step tls_step(int result) const;

  int socket_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
};

}  // namespace repnet::server::http
