// Boost 1.74 uses std::exchange without including it.
#include <utility>

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>

#include "io/batches.hpp"
#include "io/lan_sockets.hpp"
#include "io/worker_pool.hpp"
#include "repnet/detail/platform/process.hpp"
#include "repnet/lan/guest_driver.hpp"
#include "repnet/lan/rate_limit.hpp"
#include "repnet/try.hpp"

namespace repnet::lan {
namespace {

namespace asio = boost::asio;

/// Waking for a datagram costs ten times more than taking it in, so in a steady stream they are
/// left this long to gather.
constexpr Duration gathering_time = std::chrono::microseconds{500};
/// When this many come at once there is no need, and a small socket buffer might overflow.
constexpr std::size_t plenty = 96;
/// From one port in one step, so that a flood there cannot starve everything else.
constexpr std::size_t max_reads = 2048;
/// So that a step that keeps failing does not take a whole core.
constexpr Duration pause_after_exception = std::chrono::milliseconds{10};
/// Asking costs microseconds, and works alike on every system.
constexpr Duration interface_check_interval = std::chrono::seconds{1};
constexpr int reconnection_notices = 3;

std::size_t threads_for(WorkQueue queue) {
  // Half of the cores are left to the program whose frames these serve.
  if (queue == WorkQueue::images)
    return std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U);
  return queue >= WorkQueue::lookup ? 4 : 1;
}

class AsioDriver final : public Driver {
 public:
  AsioDriver(const NetworkOptions& options, Interface interface, PortSharing sharing)
      : first_options_{options},
        options_{options},
        interface_{std::move(interface)},
        sockets_{context_, sharing} {}
  ~AsioDriver() override { stop(); }

  Result<> open_sockets() {
    ++openings_;  // Even if this fails, the sockets that were being waited on have gone.
    return sockets_.open(options_, interface_);
  }

  void start(Machine& machine) override {
    machine_ = &machine;
    machine.on_mtu(interface_.adapter.mtu);
    await_datagrams();
    if (!interface_.address.is_loopback()) await_interface_check();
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
    if (port == Port::transfer) return send_to(*options_.transfer, datagram);
    send_to(options_.dis_to.value_or(*options_.dis), datagram);
    for (const Endpoint& destination : options_.more_dis_to) send_to(destination, datagram);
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

  [[nodiscard]] const NetworkOptions& network() const override { return first_options_; }

 private:
  void send_to(const Endpoint& destination, ByteView datagram) {
    outgoing_.add(destination, datagram);
    if (outgoing_.is_full()) flush();
  }

  void await_interface_check() {
    interface_timer_.expires_after(interface_check_interval);
    interface_timer_.async_wait([this](boost::system::error_code cancelled) {
      if (cancelled) return;
      await_interface_check();
      check_interface(Clock::now());
      step();
    });
  }

  void check_interface(Time now) {
    const std::string name = interface_.adapter.name;
    const Address address = interface_.address;
    const Result<bool> has_reopened = follow_interface();
    if (!has_reopened) {
      notices_left_ = 0;
      if (std::exchange(is_disconnected_, true)) return;
      machine_->on_disconnected(has_reopened.error(), now);
      return machine_->on_fault(has_reopened.error(), now);
    }
    machine_->on_mtu(interface_.adapter.mtu);
    if (std::exchange(is_disconnected_, false) || *has_reopened) {
      notices_left_ = reconnection_notices;
      const bool has_moved = interface_.address != address;
      machine_->on_fault(
          {Errc::network, "interface " + name,
           fmt::format("after an interruption it is in use again, as {} with address {}",
                       interface_.adapter.name, to_string(interface_.address)),
           has_moved ? "change any setting, here or elsewhere, that names " + to_string(address)
                     : "nothing need be done"},
          now);
    }
    if (notices_left_ == 0) return;
    --notices_left_;
    machine_->on_reconnected(now);
  }

  /// Returns whether it had to open the sockets again.
  Result<bool> follow_interface() {
    const std::optional<Interface> found = interface_.successor();
    if (!found || !found->adapter.has_carrier) {
      return Error{Errc::network, "interface " + interface_.adapter.name,
                   found ? "it has no carrier, so no other machine can be reached"
                         : "it is down, gone or without an address, so nothing is heard or sent",
                   "bring it back, and it will be used again at once"};
    }
    // One that was made again may have been given its old number.
    const bool must_reopen = is_disconnected_ || !found->is_same(interface_);
    options_ = moved(options_, interface_, *found);
    interface_ = *found;
    if (!must_reopen) return false;
    REPNET_CHECK(open_sockets());
    await_datagrams();
    return true;
  }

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

  void await_datagrams() {
    for (const Port port : {Port::dis, Port::transfer}) {
      for (ListeningSocket& listener : sockets_.listening(port)) await_datagrams(listener.socket);
    }
  }

  void await_datagrams(LanSockets::Socket& socket) {
    socket.async_wait(LanSockets::Socket::wait_read,
                      [this, &socket, opening = openings_](boost::system::error_code failure) {
                        if (failure || opening != openings_) return;
                        await_datagrams(socket);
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
    for (ListeningSocket& listener : sockets_.listening(port)) total += drain(port, listener);
    return total;
  }

  std::size_t drain(Port port, ListeningSocket& listener) {
    std::size_t total = 0;
    while (total < max_reads) {
      const auto batch = incoming_.receive(handle_of(listener.socket), listener.reception);
      const Time now = Clock::now();
      for (const platform::Datagram& datagram : batch) {
        const Endpoint source{{datagram.address}, datagram.port};
        if (source != sockets_.self()) machine_->on_datagram(port, source, datagram.bytes, now);
      }
      total += batch.size();
      if (batch.size() < ReceiveBatch::capacity) break;
    }
    return total;
  }

  void flush() { machine_->on_send_failures(outgoing_.send(handle_of(sockets_.sending()))); }

  const NetworkOptions first_options_;  ///< For other threads.
  NetworkOptions options_;
  Interface interface_;
  std::shared_ptr<void> fine_timers_ = platform::ask_for_fine_timers();
  asio::io_context context_;
  LanSockets sockets_;
  std::uint64_t openings_ = 0;
  asio::steady_timer interface_timer_{context_};
  bool is_disconnected_ = false;
  int notices_left_ = 0;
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

Result<std::unique_ptr<Driver>> open_driver(const NetworkOptions& options, PortSharing sharing) {
  REPNET_TRY(const Interface interface, Interface::with(options.interface_address));
  REPNET_TRY(const NetworkOptions complete, with_defaults(options, interface));
  auto driver = std::make_unique<AsioDriver>(complete, interface, sharing);
  REPNET_CHECK(driver->open_sockets());
  return driver;
}

}  // namespace

Result<std::unique_ptr<Driver>> Driver::open(const NetworkOptions& options) {
  return open_driver(options, PortSharing::ordinary);
}

Result<std::unique_ptr<Driver>> open_guest_driver(const NetworkOptions& options) {
  return open_driver(options, PortSharing::guest);
}

}  // namespace repnet::lan
