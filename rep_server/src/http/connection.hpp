#pragma once

#include "http/request_reader.hpp"
#include "http/stream.hpp"
#include "repnet/log.hpp"
#include "repnet/server_metrics.hpp"
#include "repnet/time.hpp"

namespace repnet::server::http {

/// What the connections of one listener share. Used only on its thread.
struct ListenerContext {
  Handler handler;
  Metrics& metrics;
  Log log;
  Duration timeout;
  TlsContext tls;
  Time now{};        ///< To within a tick, which spares each request a look at the clock.
  std::string date;  ///< The same, as HTTP writes it.
  std::vector<char> scratch = std::vector<char>(64 << 10);
};

/// One client's requests and our responses. It never waits: it says what it is waiting for.
class Connection {
 public:
  enum class Need : std::uint8_t { readable, writable, worker, closing };

  Connection(int socket, Address peer, ListenerContext& context);

  /// Does all that can be done now.
  Need advance();

  /// For Need::worker. What the job gives goes to on_finished().
  [[nodiscard]] Job take_job();
  void on_finished(Response response) { respond(std::move(response)); }

  [[nodiscard]] bool is_overdue() const noexcept { return context_.now > deadline_; }
  /// True if there is a refusal to send first. Otherwise the connection is to be closed.
  bool time_out();

 private:
  enum class Phase : std::uint8_t { receiving, working, sending, lingering };

  /// Adds one to a gauge for as long as it lasts.
  class Counted {
   public:
    explicit Counted(Metrics::Count& gauge) : gauge_{gauge} { ++gauge_; }
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;
    ~Counted() { --gauge_; }

   private:
    Metrics::Count& gauge_;
  };

  // Each gives what to wait for, or nothing if it has got further.
  std::optional<Need> receive();
  std::optional<Need> send();
  std::optional<Need> linger();

  /// Returns how many of the bytes it used.
  std::size_t parse(std::string_view bytes);
  void on_header();
  void on_body(ByteView piece);
  void respond(Response response);

  ListenerContext& context_;
  Stream stream_;
  RequestReader reader_;
  Phase phase_ = Phase::receiving;
  Time deadline_;
  std::string unread_;
  std::optional<Job> job_;
  std::uint64_t body_bytes_ = 0;
  std::optional<Counted> transfer_;  ///< While a push is coming in or a blob is going out.

  std::string head_;  ///< What is left to send of the header and any text.
  std::size_t head_sent_ = 0;
  Response response_;
  bool is_interim_ = false;  ///< A "100 Continue", after which the request goes on.
  bool closes_ = false;
};

}  // namespace repnet::server::http
