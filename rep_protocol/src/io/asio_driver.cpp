// Boost 1.74 uses std::exchange without including it.
#include <utility>

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/multicast.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <random>
#include <thread>

#include "io/batches.hpp"
#include "io/interfaces.hpp"
#include "io/worker_pool.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/detail/platform/process.hpp"
#include "repnet/lan/driver.hpp"
#include "repnet/lan/rate_limit.hpp"
#include "repnet/try.hpp"

namespace repnet::lan {
namespace {

namespace asio = boost::asio;
using Socket = asio::ip::udp::socket;

/// Waking for a datagram costs ten times more than taking it in, so in a steady stream they are
/// left this long to gather.
constexpr Duration gathering_time = std::chrono::microseconds{500};
/// When this many come at once there is no need, and a small socket buffer might overflow.
constexpr std::size_t plenty = 96;
/// From one port in one step, so that a flood there cannot starve everything else.
constexpr std::size_t max_reads = 2048;
/// So that a step that keeps failing does not take a whole core.
constexpr Duration pause_after_exception = std::chrono::milliseconds{10};

asio::ip::address_v4 to_asio(Address address) {
  return asio::ip::address_v4{address.value};
}

platform::SocketHandle handle_of(Socket& socket) {
  return static_cast<platform::SocketHandle>(socket.native_handle());
}

platform::Reception open_for_listening(Socket& socket, const Endpoint& endpoint,
                                       const Interface& interface) {
  using Kind = platform::Reception::Kind;
  constexpr int buffer_bytes = 4 << 20;  // Over a second of a transfer at the default rate.
  platform::Reception reception{Kind::unicast, endpoint.address.value, interface.adapter};
  if (interface.is_broadcast(endpoint.address)) reception.kind = Kind::broadcast;
  if (endpoint.address.is_multicast()) reception.kind = Kind::multicast;
  socket.open(asio::ip::udp::v4());
  const Address local{platform::prepare_to_listen(handle_of(socket), reception, buffer_bytes)};
  socket.bind({to_asio(local), endpoint.port});
  if (endpoint.address.is_multicast()) {
    socket.set_option(
        asio::ip::multicast::join_group{to_asio(endpoint.address), to_asio(interface.address)});
  }
  return reception;
}

/// On a port of its own, which is how we know our datagrams when they come back to us.
void open_for_sending(Socket& socket, const NetworkOptions& options, const Interface& interface) {
  socket.open(asio::ip::udp::v4());
  if (!options.dis_to) platform::send_only_by(handle_of(socket), interface.adapter);
  socket.set_option(Socket::broadcast{true});
  socket.set_option(asio::ip::multicast::outbound_interface{to_asio(interface.address)});
  socket.set_option(asio::ip::multicast::hops{options.multicast_ttl});
  socket.bind({to_asio(interface.address), 0});
}

std::size_t threads_for(WorkQueue queue) {
  // Half of the cores are left to the program whose frames these serve.
  if (queue == WorkQueue::images)
    return std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U);
  return queue >= WorkQueue::lookup ? 4 : 1;
}

class AsioDriver final : public Driver {
 public:
  explicit AsioDriver(const NetworkOptions& options) : options_{options} {}
  ~AsioDriver() override { stop(); }

  Result<> open_sockets(const Interface& interface) {
    Endpoint opening;
    try {
      const auto listen = [&](Port port, const Endpoint& endpoint) {
        receptions_[at(port)] = open_for_listening(socket_of(port), opening = endpoint, interface);
      };
      listen(Port::transfer, *options_.transfer);
      if (options_.use_dis) listen(Port::dis, *options_.dis);
      // Last, or the system might give it one of the ports that we are to listen on.
      opening = {interface.address};
      open_for_sending(sending_, options_, interface);
      self_ = {interface.address, sending_.local_endpoint().port()};
    } catch (const boost::system::system_error& failure) {
      return Error{Errc::network, to_string(opening),
                   fmt::format("cannot listen here ({})", failure.code().message()),
                   failure.code() == asio::error::address_in_use ||
                           (failure.code() == asio::error::access_denied && opening.port >= 1024)
                       ? "another program has this port to itself: stop it, or choose another port"
                       : fmt::format("check {}, {} and {}", option_name("interface"),
                                     option_name("dis"), option_name("transfer"))};
    }
    return {};
  }

  void start(Machine& machine) override {
    machine_ = &machine;
    for (const Port port : {Port::dis, Port::transfer}) {
      if (socket_of(port).is_open()) await_datagrams(port);
    }
    post([](Time) {});
    thread_ = std::thread{[this] { run(); }};
  }

  void post(Continuation task) override {
    asio::post(context_, [this, task = std::move(task)] {
      task(Clock::now());
      step_soon();
    });
  }

  void stop() override {
    if (!thread_.joinable()) return;
    const auto finish = [this] {
      context_.stop();
      flush();
    };
    if (!catching([&] { asio::post(context_, finish); })) context_.stop();
    thread_.join();
    for (std::optional<WorkerPool>& queue : queues_) {
      if (queue) queue->join(/*finishes_all=*/&queue == &queues_[at(WorkQueue::write)]);
    }
  }

  void send(Port port, ByteView datagram) override {
    outgoing_.add(port == Port::dis ? options_.dis_to.value_or(*options_.dis) : *options_.transfer,
                  datagram);
    if (outgoing_.is_full()) flush();
  }

  void defer(WorkQueue queue, std::function<Continuation()> work) override {
    const std::function<void()> task = [this, work = std::move(work)] {
      attempt(
          [&] {
            if (Continuation continuation = work()) post(std::move(continuation));
          },
          [this](const Error& error) {
            post(std::bind_front(&Machine::on_fault, machine_, error));
          });
    };
    std::optional<WorkerPool>& pool = queues_[at(queue)];
    if (!pool) pool.emplace();
    // If the system will give us no thread, it is better to be slow than to stop.
    if (!pool->post(threads_for(queue), task)) task();
  }

  [[nodiscard]] const NetworkOptions& network() const override { return options_; }

 private:
  Socket& socket_of(Port port) { return listening_[at(port)]; }

  /// An exception loses the step that it came from, and the next goes on from there.
  void run() noexcept {
    const auto report = [this](const Error& error) {
      std::this_thread::sleep_for(pause_after_exception);
      step_is_posted_ = false;
      timer_due_ = never;
      step_soon();
      if (fault_reports_.admit(Clock::now())) machine_->on_fault(error, Clock::now());
    };
    while (!attempt([this] { context_.run(); }, report)) {
    }
  }

  void await_datagrams(Port port) {
    socket_of(port).async_wait(Socket::wait_read, [this, port](boost::system::error_code failure) {
      if (failure) return;
      await_datagrams(port);
      platform::sleep_briefly_until(std::min(gathering_until_, timer_due_));
      step();
    });
  }

  void step_soon() {
    if (std::exchange(step_is_posted_, true)) return;
    asio::post(context_, [this] {
      step_is_posted_ = false;
      step();
    });
  }

  /// Reads before it acts, so that we never ask for what is already waiting in a socket.
  void step() {
    const std::size_t most_read = std::max(drain(Port::dis), drain(Port::transfer));
    const Time now = Clock::now();
    const Time due = machine_->advance(now);
    flush();
    if (most_read > 0) gathering_until_ = most_read < plenty ? now + gathering_time : long_ago;
    if (most_read >= max_reads) return step_soon();
    if (due >= timer_due_) return;
    timer_due_ = due;
    timer_.expires_at(due);
    timer_.async_wait([this](boost::system::error_code cancelled) {
      if (cancelled) return;
      timer_due_ = never;
      step();
    });
  }

  /// Returns how many datagrams it read.
  std::size_t drain(Port port) {
    std::size_t total = 0;
    while (socket_of(port).is_open() && total < max_reads) {
      const auto batch = incoming_.receive(handle_of(socket_of(port)), receptions_[at(port)]);
      const Time now = Clock::now();
      for (const platform::Datagram& datagram : batch) {
        const Endpoint source{{datagram.address}, datagram.port};
        if (source != self_) machine_->on_datagram(port, source, datagram.bytes, now);
      }
      total += batch.size();
      if (batch.size() < ReceiveBatch::capacity) break;
    }
    return total;
  }

  void flush() { machine_->on_send_failures(outgoing_.send(handle_of(sending_))); }

  NetworkOptions options_;
  std::shared_ptr<void> fine_timers_ = platform::ask_for_fine_timers();
  asio::io_context context_;
  std::array<Socket, 2> listening_{Socket{context_}, Socket{context_}};
  std::array<platform::Reception, 2> receptions_;
  Socket sending_{context_};
  Endpoint self_;
  asio::steady_timer timer_{context_};
  Time timer_due_ = never;
  Time gathering_until_ = long_ago;
  bool step_is_posted_ = false;
  ReceiveBatch incoming_;
  SendBatch outgoing_;
  Machine* machine_ = nullptr;
  RateLimit fault_reports_{1};
  std::array<std::optional<WorkerPool>, work_queue_count> queues_;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<Driver>> Driver::open(const NetworkOptions& options) {
  REPNET_TRY(const Interface interface, Interface::with(options.interface_address));
  REPNET_TRY(const NetworkOptions complete, with_defaults(options, interface));
  auto driver = std::make_unique<AsioDriver>(complete);
  REPNET_CHECK(driver->open_sockets(interface));
  return driver;
}

}  // namespace repnet::lan

namespace repnet {

Result<NetworkOptions> NetworkOptions::private_loopback() {
  constexpr Address broadcast{0x7FFFFFFF};
  constexpr int max_tries = 100;
  // Below 32768, where Linux starts to hand out ports, so that no socket gets one by chance.
  std::uniform_int_distribution<std::uint16_t> ports{10'000, 32'767};
  std::random_device random;
  std::string reason;
  for (int tries = 0; tries < max_tries; ++tries) {
    const Endpoint dis{broadcast, ports(random)};
    const Endpoint transfer{broadcast, ports(random)};
    try {
      boost::asio::io_context context;
      const auto local = lan::to_asio({platform::bindable(broadcast.value)});
      const lan::Socket first{context, {local, dis.port}};
      const lan::Socket second{context, {local, transfer.port}};
      return NetworkOptions{.dis = dis, .transfer = transfer};
    } catch (const boost::system::system_error& failure) {
      reason = failure.code().message();
    }
  }
  return Error{Errc::network, to_string(broadcast), fmt::format("cannot listen here ({})", reason),
               "bring loopback up, as with 'ip link set lo up'"};
}

}  // namespace repnet
