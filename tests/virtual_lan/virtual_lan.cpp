#include "virtual_lan/virtual_lan.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

constexpr Duration latency = 100us;
constexpr Duration work_time = 200us;
constexpr Duration longest_burst = 100ms;
constexpr Duration longest_port_queue = 50ms;

}  // namespace

void VirtualLan::Station::run(lan::Machine* machine) {
  machine_ = machine;
  post([](Time) {});
}

void VirtualLan::Station::send(lan::Port port, ByteView datagram) {
  auto sent = std::make_shared<Bytes>(to_bytes(datagram));
  if (network_.tamper) network_.tamper(port, *sent);
  for (Station& receiver : network_.sites_.at(site_)) {
    if (&receiver != this && receiver.machine_ != nullptr && receiver.island == island)
      receiver.hear(port, address_, sent);
  }
}

void VirtualLan::Station::hear(lan::Port port, const Endpoint& source,
                               std::shared_ptr<const Bytes> datagram) {
  const std::size_t packet_bytes = datagram->size() + lan::LanMtu::ip_and_udp_headers;
  if (packet_bytes > path_mtu || port_idle_at_ > network_.now_ + longest_port_queue) return;
  port_idle_at_ = std::max(port_idle_at_, network_.now_);
  if (port_bits_per_second)
    port_idle_at_ += from_seconds(8 * static_cast<double>(packet_bytes) / *port_bits_per_second);
  const Faults& current = network_.faults;
  if (network_.happens(current.bursts)) deaf_until_ = network_.now_ + network_.up_to(longest_burst);
  if (network_.now_ < deaf_until_ || network_.happens(current.loss)) return;
  if (network_.happens(current.corruption) && port == lan::Port::transfer) {
    Bytes damaged = *datagram;
    damaged[network_.one_of(damaged.size())] ^= 0x20;
    datagram = std::make_shared<const Bytes>(std::move(damaged));
  }
  for (int copies = network_.happens(current.duplication) ? 2 : 1; copies > 0; --copies) {
    post([=, this](Time now) { machine_->on_datagram(port, source, *datagram, now); },
         port_idle_at_ - network_.now_ + latency + network_.up_to(current.jitter));
  }
}

void VirtualLan::Station::defer(lan::WorkQueue queue, std::function<lan::Continuation()> work) {
  Time& done = queue_idle_at_[at(queue)];
  done = std::max(done, network_.now_ + work_time + network_.up_to(network_.faults.disk_jitter));
  post(
      [this, queue, work = std::move(work)](Time now) {
        const lan::Continuation continuation = work();
        if (queue == lan::WorkQueue::write && network_.on_write) network_.on_write(site_);
        if (continuation) continuation(now);
      },
      done - network_.now_);
}

void VirtualLan::Station::post(lan::Continuation task, Duration delay) {
  Time due = network_.now_ + delay;
  if (turn_interval > Duration{}) due += turn_interval - due.time_since_epoch() % turn_interval;
  network_.events_.emplace(due, [this, task = std::move(task)] {
    if (machine_ == nullptr) return;
    task(network_.now_);
    step();
  });
}

void VirtualLan::Station::step() {
  const Time now = network_.now_;
  if (wake_ <= now) wake_ = never;
  const Time due = std::max(machine_->advance(now), now + 1us);
  if (due >= wake_) return;
  wake_ = due;
  post([](Time) {}, due - now);
}

VirtualLan::Station& VirtualLan::add_station() {
  return sites_[site].emplace_back(*this, Endpoint{Address{++last_address_}, 40'000});
}

lan::NodeSettings VirtualLan::settings(NetworkOptions network, const Limits& limits) {
  return {.network = std::move(network),
          .limits = limits,
          .seed = static_cast<std::uint32_t>(random_())};
}

bool VirtualLan::run_until(const std::function<bool()>& is_done, Duration patience) {
  const Time deadline = now_ + patience;
  while (!is_done()) {
    if (now_ >= deadline) return false;
    run_for(2ms);
  }
  return true;
}

void VirtualLan::run_for(Duration duration) {
  const Time end = now_ + duration;
  while (!events_.empty() && events_.begin()->first <= end) {
    const auto next = events_.extract(events_.begin());
    now_ = next.key();
    next.mapped()();
  }
  now_ = end;
}

bool VirtualLan::happens(double probability) {
  return probability > 0 && static_cast<double>(random_()) < probability * std::mt19937::max();
}

Duration VirtualLan::up_to(Duration longest) {
  return longest == Duration{} ? longest : longest * one_of(1000) / 1000;
}

}  // namespace repnet::test
