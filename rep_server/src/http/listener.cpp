#include "http/listener.hpp"

// Boost 1.74 uses std::exchange without including it.
#include <utility>

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>
#include <ctime>
#include <set>
#include <thread>
#include <tuple>

#include "http/connection.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/index.hpp"
#include "repnet/try.hpp"

namespace repnet::server::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
// The executor's own type: the default one is polymorphic, and slower.
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;
using Acceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;

constexpr auto tick_interval = std::chrono::milliseconds{250};

std::string http_date() {
  constexpr std::array days{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
  constexpr std::array months{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                              "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  ::gmtime_r(&now, &utc);
  return fmt::format("{}, {:02} {} {} {:02}:{:02}:{:02} GMT", days[utc.tm_wday], utc.tm_mday,
                     months[utc.tm_mon], utc.tm_year + 1900, utc.tm_hour, utc.tm_min, utc.tm_sec);
}

/// sendfile and OpenSSL raise SIGPIPE when a client has gone, and would end the whole program.
void block_broken_pipe_signal() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGPIPE);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

Plan finish(const Job& job) {
  Result<Plan> plan = catching([&] { return Result<Plan>{job.finish()}; });
  return plan ? *std::move(plan) : refusal(500, "UNKNOWN", plan.error());
}

class AsioListener final : public Listener {
 public:
  AsioListener(ListenerContext context, std::size_t max_connections)
      : shared_{std::move(context)}, max_connections_{max_connections} {}

  ~AsioListener() override {
    context_.stop();
    if (thread_.joinable()) thread_.join();
    for (asio::thread_pool& pool : pools_) pool.stop();
    workers_.clear();
  }

  Result<> start(const Endpoint& wanted) {
    try {
      acceptor_ = Acceptor{context_, {asio::ip::address_v4{wanted.address.value}, wanted.port}};
      address_ = {wanted.address, acceptor_.local_endpoint().port()};
    } catch (const boost::system::system_error& failure) {
      return Error{Errc::network, to_string(wanted),
                   fmt::format("cannot serve HTTP here ({})", failure.code().message()),
                   "give --http an address of this machine, and a port that is free"};
    }
    // A pool that starts its own threads hangs if one of them cannot be had.
    for (std::size_t queue = 0; queue < pools_.size(); ++queue) {
      for (int i = 0; i < workers_by_queue.at(queue); ++i) {
        workers_.emplace_back([this, &pool = pools_.at(queue)] {
          while (!survives([&] { pool.attach(); })) {
          }
        });
      }
    }
    tick();
    thread_ = std::thread{[this] {
      block_broken_pipe_signal();
      while (!survives([this] { context_.run(); })) survives([this] { tick(); });
    }};
    return {};
  }

  void set_tls(TlsContext tls) override {
    asio::post(context_, [this, tls = std::move(tls)] { shared_.tls = tls; });
  }

  [[nodiscard]] Endpoint address() const override { return address_; }

 private:
  struct Client {
    Client(Socket accepted, Address peer, ListenerContext& context)
        : socket{std::move(accepted)}, connection{socket.native_handle(), peer, context} {}

    Socket socket;
    Connection connection;
  };
  using ClientPointer = std::shared_ptr<Client>;

  /// When connections or descriptors run out, newcomers wait in the kernel's queue for a tick.
  void accept() {
    is_accepting_ = clients_.size() < max_connections_;
    if (!is_accepting_) return;
    acceptor_.async_accept(newcomer_, [this](error_code failure, Socket socket) {
      is_accepting_ = false;
      if (failure) return;
      std::ignore = socket.set_option(tcp::no_delay{true}, failure);
      std::ignore = socket.non_blocking(true, failure);
      const auto client = std::make_shared<Client>(
          std::move(socket), Address{newcomer_.address().to_v4().to_uint()}, shared_);
      clients_.insert(client);
      shared_.metrics.http_connections = clients_.size();
      accept();
      advance(client);
    });
  }

  template <class Work>
  bool survives(Work work) noexcept {
    return attempt(work, [this](const Error& error) {
      shared_.log(Severity::warning, error.in("HTTP").message());
    });
  }

  void advance(const ClientPointer& client) {
    if (!survives([&] { advance_or_throw(client); })) close(client);
  }

  void advance_or_throw(ClientPointer client) {
    const Connection::Need need = client->connection.advance();
    if (need == Connection::Need::closing) return close(client);
    if (need == Connection::Need::worker) return work(client, client->connection.take_job());
    Socket& socket = client->socket;
    socket.async_wait(need == Connection::Need::readable ? Socket::wait_read : Socket::wait_write,
                      [this, client = std::move(client)](error_code /*cancelled*/) {
                        if (client->socket.is_open()) advance(client);
                      });
  }

  /// The workers get a weak pointer, so that a socket is only ever destroyed on our thread.
  void work(const std::weak_ptr<Client>& client, Job job) {
    asio::thread_pool& pool = pools_[at(job.queue)];
    asio::post(pool, [this, client, job = std::move(job)]() mutable {
      Plan plan = finish(std::exchange(job, {}));
      if (auto* further = std::get_if<Job>(&plan)) return work(client, std::move(*further));
      asio::post(context_, [this, client, plan = std::move(plan)]() mutable {
        if (const ClientPointer waiting = client.lock()) {
          waiting->connection.on_finished(std::get<Response>(std::move(plan)));
          advance(waiting);
        }
      });
    });
  }

  void close(const ClientPointer& client) {
    error_code ignored;
    std::ignore = client->socket.close(ignored);
    clients_.erase(client);
    shared_.metrics.http_connections = clients_.size();
  }

  void tick() {
    shared_.now = Clock::now();
    shared_.date = http_date();
    std::vector<ClientPointer> overdue;
    std::ranges::copy_if(clients_, std::back_inserter(overdue),
                         [](const auto& client) { return client->connection.is_overdue(); });
    for (const ClientPointer& client : overdue) {
      error_code ignored;
      std::ignore = client->socket.cancel(ignored);  // Ends its wait, so that a refusal can go out.
      if (!client->connection.time_out()) close(client);
    }
    if (!is_accepting_) accept();
    timer_.expires_after(tick_interval);
    timer_.async_wait([this](error_code cancelled) {
      if (!cancelled) tick();
    });
  }

  ListenerContext shared_;
  std::size_t max_connections_;
  asio::io_context context_{1};
  Acceptor acceptor_{context_};
  tcp::endpoint newcomer_;
  bool is_accepting_ = false;
  Endpoint address_;
  asio::steady_timer timer_{context_};
  std::set<ClientPointer> clients_;
  /// By Job::Queue. Most of their time is spent waiting; a preview's is not, and it takes memory.
  static constexpr std::array workers_by_queue{4, 4, 16, 1};
  std::array<asio::thread_pool, 4> pools_{asio::thread_pool{0}, asio::thread_pool{0},
                                          asio::thread_pool{0}, asio::thread_pool{0}};
  std::vector<std::jthread> workers_;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<Listener>> Listener::open(const HttpOptions& options, TlsContext tls,
                                                 Handler handler, Metrics& metrics,
                                                 const Log& log) {
  ListenerContext context{std::move(handler), metrics, log, options.timeout, std::move(tls)};
  auto listener = std::make_unique<AsioListener>(std::move(context), options.max_connections);
  REPNET_CHECK(listener->start(*options.address));
  return listener;
}

}  // namespace repnet::server::http
