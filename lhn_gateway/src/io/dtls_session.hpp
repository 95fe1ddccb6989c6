#pragma once

#include <memory>
#include <vector>

#include "io/link_key.hpp"
#include "repnet/bytes.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace repnet::gateway {

/// DTLS 1.2 under a pre-shared key, with forward secrecy: ECDHE-PSK with ChaCha20-Poly1305.
class DtlsContext {
 public:
  static Result<std::unique_ptr<DtlsContext>> create(LinkKeys keys);

  [[nodiscard]] const LinkKeys& keys() const noexcept { return keys_; }
  /// For handshakes from now on.
  void set_keys(LinkKeys keys) { keys_ = std::move(keys); }

 private:
  friend class DtlsSession;
  LinkKeys keys_;
  std::shared_ptr<ssl_ctx_st> context_;
};

/// One association, on datagrams that the caller carries.
class DtlsSession {
 public:
  enum class Fault : std::uint8_t {
    none,
    ignored,    ///< A replay, a forgery or damage. The session goes on.
    other_key,  ///< This one and the next end the session.
    broken,
  };
  struct Received {
    std::vector<Bytes> packets;
    Fault fault = Fault::none;
  };

  /// The context must outlive the session. This answers, with any of its keys.
  explicit DtlsSession(const DtlsContext& context);
  /// This calls, and has its first datagram ready at once.
  DtlsSession(const DtlsContext& context, const LinkKey& key);

  Received receive(ByteView datagram);
  /// @pre The session is established.
  void send(ByteView packet);
  /// The datagram to send after any of the above. Empty if there is none.
  [[nodiscard]] Bytes take_output();

  [[nodiscard]] bool is_established() const;
  /// Empty until the handshake has named one.
  [[nodiscard]] std::string_view key_name() const;
  [[nodiscard]] static bool is_client_hello(ByteView datagram) noexcept;

 private:
  std::shared_ptr<LinkKey> offered_;  ///< OpenSSL has its address.
  std::shared_ptr<ssl_st> ssl_;
};

}  // namespace repnet::gateway
