#include "io/dtls_session.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <algorithm>

namespace repnet::gateway {
namespace {

constexpr long handshake_mtu = 1200;

unsigned copy_secret(const LinkKey& key, unsigned char* secret, unsigned room) {
  if (room < key.secret.size()) return 0;
  std::ranges::copy(key.secret, secret);
  return static_cast<unsigned>(key.secret.size());
}

unsigned offer_key(SSL* ssl, const char* /*hint*/, char* name, unsigned name_room,
                   unsigned char* secret, unsigned secret_room) {
  const LinkKey& key = *static_cast<const LinkKey*>(SSL_get_app_data(ssl));
  if (name_room <= key.name.size()) return 0;
  std::copy_n(key.name.c_str(), key.name.size() + 1, name);
  return copy_secret(key, secret, secret_room);
}

unsigned find_key(SSL* ssl, const char* name, unsigned char* secret, unsigned room) {
  for (const LinkKey& key : *static_cast<LinkKeys*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl)))) {
    if (name != nullptr && name == key.name) return copy_secret(key, secret, room);
  }
  return 0;
}

DtlsSession::Fault fault_of_last_error() {
  const int reason = ERR_GET_REASON(ERR_peek_error());
  const bool is_other_key = reason == SSL_R_PSK_IDENTITY_NOT_FOUND ||
                            reason == SSL_AD_REASON_OFFSET + SSL_AD_UNKNOWN_PSK_IDENTITY;
  return is_other_key ? DtlsSession::Fault::other_key : DtlsSession::Fault::broken;
}

}  // namespace

Result<std::unique_ptr<DtlsContext>> DtlsContext::create(LinkKeys keys) {
  auto made = std::make_unique<DtlsContext>();
  made->keys_ = std::move(keys);
  made->context_.reset(SSL_CTX_new(DTLS_method()), SSL_CTX_free);
  SSL_CTX* context = made->context_.get();
  if (context == nullptr || SSL_CTX_set_min_proto_version(context, DTLS1_2_VERSION) != 1 ||
      SSL_CTX_set_cipher_list(context, "ECDHE-PSK-CHACHA20-POLY1305") != 1) {
    return Error{.code = Errc::unsupported,
                 .cause = "this OpenSSL offers no DTLS 1.2 with ECDHE-PSK and ChaCha20",
                 .remedy = "allow it in openssl.cnf, or use --insecure inside a VPN"};
  }
  SSL_CTX_set_options(context, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_app_data(context, &made->keys_);
  SSL_CTX_set_psk_client_callback(context, offer_key);
  SSL_CTX_set_psk_server_callback(context, find_key);
  return made;
}

DtlsSession::DtlsSession(const DtlsContext& context)
    : ssl_{SSL_new(context.context_.get()), SSL_free} {
  if (!ssl_) throw std::bad_alloc{};
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_mtu(ssl_.get(), handshake_mtu);
  SSL_set_accept_state(ssl_.get());
}

DtlsSession::DtlsSession(const DtlsContext& context, const LinkKey& key) : DtlsSession{context} {
  offered_ = std::make_shared<LinkKey>(key);
  SSL_set_app_data(ssl_.get(), offered_.get());
  SSL_set_connect_state(ssl_.get());
  SSL_connect(ssl_.get());
}

DtlsSession::Received DtlsSession::receive(ByteView datagram) {
  const bool was_established = is_established();
  BIO_write(SSL_get_rbio(ssl_.get()), datagram.data(), static_cast<int>(datagram.size()));
  Received received;
  std::array<std::uint8_t, SSL3_RT_MAX_PLAIN_LENGTH> buffer;
  int size = 0;
  ERR_clear_error();
  while ((size = SSL_read(ssl_.get(), buffer.data(), buffer.size())) > 0) {
    received.packets.emplace_back(buffer.begin(), buffer.begin() + size);
  }
  if (SSL_get_error(ssl_.get(), size) != SSL_ERROR_WANT_READ) {
    received.fault = fault_of_last_error();
  } else if (was_established && received.packets.empty()) {
    received.fault = Fault::ignored;
  }
  ERR_clear_error();
  return received;
}

void DtlsSession::send(ByteView packet) {
  SSL_write(ssl_.get(), packet.data(), static_cast<int>(packet.size()));
}

Bytes DtlsSession::take_output() {
  BIO* output = SSL_get_wbio(ssl_.get());
  Bytes datagram(BIO_ctrl_pending(output));
  if (!datagram.empty()) BIO_read(output, datagram.data(), static_cast<int>(datagram.size()));
  return datagram;
}

bool DtlsSession::is_established() const {
  return SSL_is_init_finished(ssl_.get()) == 1;
}

std::string_view DtlsSession::key_name() const {
  const char* name = SSL_get_psk_identity(ssl_.get());
  return name != nullptr ? name : "";
}

bool DtlsSession::is_client_hello(ByteView datagram) noexcept {
  return datagram.size() > DTLS1_RT_HEADER_LENGTH && datagram[0] == SSL3_RT_HANDSHAKE &&
         datagram[DTLS1_RT_HEADER_LENGTH] == SSL3_MT_CLIENT_HELLO;
}

}  // namespace repnet::gateway
