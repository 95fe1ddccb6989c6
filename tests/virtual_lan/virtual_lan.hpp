#pragma once

#include <array>
#include <list>
#include <map>
#include <memory>
#include <random>

#include "repnet/lan/node.hpp"

namespace repnet::test {

/// A broadcast network and a clock for the real state machines. A seed fixes all that happens.
class VirtualLan {
 public:
  /// One program's place on the LAN.
  class Station final : public lan::Environment {
   public:
    Station(VirtualLan& network, Endpoint address)
        : network_{network}, site_{network.site}, address_{address} {}

    /// With null, the program has died: it hears nothing more, and its pending work is lost.
    void run(lan::Machine* machine);

    void send(lan::Port port, ByteView datagram) override;
    void defer(lan::WorkQueue queue, std::function<lan::Continuation()> work) override;

    /// Runs `task` on the machine, now or after `delay`.
    void post(lan::Continuation task, Duration delay = {});

    int island = 0;  ///< In a partition, it reaches only the stations of the same number.
    std::size_t path_mtu = 65'535;  ///< Larger packets never reach it, and nobody is told.
    std::optional<double> port_bits_per_second;  ///< Of what reaches it, through a short queue.
    Duration turn_interval{};  ///< On an overloaded machine, it runs only this often.

   private:
    void hear(lan::Port port, const Endpoint& source, std::shared_ptr<const Bytes> datagram);
    void step();

    VirtualLan& network_;
    int site_;
    Endpoint address_;
    lan::Machine* machine_ = nullptr;
    Time wake_ = never;
    Time deaf_until_ = long_ago;
    Time port_idle_at_ = long_ago;
    std::array<Time, lan::work_queue_count> queue_idle_at_{};
  };

  /// What happens to each datagram on its way to each receiver.
  struct Faults {
    double loss = 0;
    double duplication = 0;
    double corruption = 0;
    Duration jitter{};       ///< Reorders.
    double bursts = 0;       ///< That it is the first of a run of losses, which lasts up to 100 ms.
    Duration disk_jitter{};  ///< Added to each piece of deferred work.
  };

  explicit VirtualLan(std::uint32_t seed = 1) : random_{seed} {}

  Station& add_station();
  [[nodiscard]] lan::NodeSettings settings(NetworkOptions network = {}, const Limits& limits = {});

  /// Runs until `is_done` or for `patience`, and returns whether it was done.
  bool run_until(const std::function<bool()>& is_done,
                 Duration patience = std::chrono::seconds{20});
  void run_for(Duration duration);

  [[nodiscard]] Time now() const { return now_; }

  int site = 0;  ///< Of the stations added from now on. Each site is a LAN of its own.
  Faults faults;
  /// Sees each datagram as it is sent, and may change it.
  std::function<void(lan::Port, Bytes&)> tamper;
  /// Told when a program of this site may have written to its disk.
  std::function<void(int site)> on_write;

  [[nodiscard]] bool happens(double probability);
  [[nodiscard]] Duration up_to(Duration longest);
  /// From 0 to `count` - 1.
  [[nodiscard]] int one_of(std::size_t count) { return static_cast<int>(random_() % count); }

 private:
  std::mt19937 random_;
  Time now_ = Time{} + std::chrono::hours{1};
  std::multimap<Time, std::function<void()>> events_;
  std::map<int, std::list<Station>> sites_;
  std::uint32_t last_address_ = 0x0A000000;
};

}  // namespace repnet::test
