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
  static Result<std::unique_ptr<DtlsContext>> create(LinkKey key);

 private:
  friend class DtlsSession;
  LinkKey key_;
  std::shared_ptr<ssl_ctx_st> context_;
};

/// One association, on datagrams that the caller carries.
class DtlsSession {
 public:
  enum class Role : std::uint8_t { caller, answerer };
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

  /// The context must outlive the session. A caller has its first datagram ready at once.
  DtlsSession(const DtlsContext& context, Role role);

  Received receive(ByteView datagram);
  /// @pre The session is established.
  void send(ByteView packet);
  /// The datagram to send after any of the above. Empty if there is none.
  [[nodiscard]] Bytes take_output();

  [[nodiscard]] bool is_established() const;
  [[nodiscard]] static bool is_client_hello(ByteView datagram) noexcept;

 private:
  std::shared_ptr<ssl_st> ssl_;
};

}  // namespace repnet::gateway
