#include "http/stream.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/sendfile.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

namespace repnet::server::http {
namespace {

/// So that one large blob does not hold up the other connections.
constexpr std::uint64_t max_write_bytes = 2 << 20;
constexpr std::size_t tls_record_bytes = 16 << 10;

Stream::Step plain_step(ssize_t result, Stream::State if_blocked) {
  if (result > 0) return {Stream::State::ready, static_cast<std::size_t>(result)};
  return {result < 0 && (errno == EAGAIN || errno == EINTR) ? if_blocked : Stream::State::closed};
}

Error tls_error(const std::filesystem::path& file, std::string_view what) {
  const unsigned long code = ERR_get_error();
  const char* reason = ERR_reason_error_string(code);
  ERR_clear_error();
  return {Errc::invalid_argument, file,
          fmt::format(
              "cannot use it as {} ({})", what,
              reason != nullptr ? reason : std::generic_category().message(ERR_GET_REASON(code))),
          "give a certificate and its unencrypted key, both as PEM"};
}

}  // namespace

Result<TlsContext> make_tls_context(const std::filesystem::path& certificate,
                                    const std::filesystem::path& private_key) {
  TlsContext context{SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS |
                                      SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  // A service must fail on an encrypted key, not wait for its passphrase.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_certificate_chain_file(context.get(), certificate.c_str()) != 1) {
    return tls_error(certificate, "a certificate");
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), private_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return tls_error(private_key, "the certificate's key");
  }
  return context;
}

Stream::Stream(int socket, const TlsContext& tls)
    : socket_{socket}, tls_{tls ? SSL_new(tls.get()) : nullptr, SSL_free} {
  if (!tls) return;
  if (!tls_) throw std::bad_alloc{};
  SSL_set_fd(tls_.get(), socket);
  SSL_set_accept_state(tls_.get());
}

Stream::Step Stream::tls_step(int result) const {
  if (result > 0) return {State::ready, static_cast<std::size_t>(result)};
  const int error = SSL_get_error(tls_.get(), result);
  ERR_clear_error();
  if (error == SSL_ERROR_WANT_READ) return {State::wants_read};
  return {error == SSL_ERROR_WANT_WRITE ? State::wants_write : State::closed};
}

Stream::Step Stream::read(std::span<char> into) {
  if (tls_) return tls_step(SSL_read(tls_.get(), into.data(), static_cast<int>(into.size())));
  return plain_step(::recv(socket_, into.data(), into.size(), 0), State::wants_read);
}

Stream::Step Stream::write(std::string_view head, const Content* content, std::uint64_t offset,
                           std::uint64_t length) {
  length = std::min(length, max_write_bytes);
  if (tls_) return write_tls(head, content, offset, length);
  const bool has_file = length > 0 && !content->blob;
  if (has_file && head.empty()) {
    auto position = static_cast<off_t>(offset);
    return plain_step(::sendfile(socket_, content->file.number(), &position, length),
                      State::wants_write);
  }
  const ByteView body =
      length > 0 && !has_file ? content->blob->bytes().subspan(offset, length) : ByteView{};
  std::array pieces{iovec{const_cast<char*>(head.data()), head.size()},
                    iovec{const_cast<std::uint8_t*>(body.data()), body.size()}};
  const msghdr message{.msg_iov = pieces.data(), .msg_iovlen = pieces.size()};
  return plain_step(::sendmsg(socket_, &message, MSG_NOSIGNAL | (has_file ? MSG_MORE : 0)),
                    State::wants_write);
}

Stream::Step Stream::write_tls(std::string_view head, const Content* content, std::uint64_t offset,
                               std::uint64_t length) {
  // A retry must offer the same bytes, and it does: they follow from the arguments alone.
  std::array<char, tls_record_bytes> record;
  const std::size_t filled = head.copy(record.data(), record.size());
  const std::size_t more = std::min<std::uint64_t>(length, record.size() - filled);
  if (more > 0 && content->blob) {
    as_text(content->blob->bytes()).copy(record.data() + filled, more, offset);
  } else if (more > 0 && std::cmp_not_equal(::pread(content->file.number(), record.data() + filled,
                                                    more, static_cast<off_t>(offset)),
                                            more)) {
    return {State::closed};
  }
  return tls_step(SSL_write(tls_.get(), record.data(), static_cast<int>(filled + more)));
}

void Stream::shut_down() {
  if (tls_) {
    SSL_shutdown(tls_.get());
    ERR_clear_error();
  }
  ::shutdown(socket_, SHUT_WR);
}

bool Stream::has_pending() const {
  return tls_ && SSL_pending(tls_.get()) > 0;
}

}  // namespace repnet::server::http
