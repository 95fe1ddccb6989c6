#include "delivery/virtual_lan.hpp"

#include <memory>

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

constexpr Duration latency = 100us;
constexpr Duration work_time = 200us;

}  // namespace

void VirtualLan::Station::run(lan::Machine* machine) {
  machine_ = machine;
  post([](Time) {});
}

void VirtualLan::Station::send(lan::Port port, ByteView datagram) {
  auto sent = std::make_shared<Bytes>(to_bytes(datagram));
  if (network_.tamper) network_.tamper(port, *sent);
  const Faults& faults = network_.faults;
  for (Station& receiver : network_.stations_) {
    if (&receiver == this || receiver.site_ != site_ || network_.happens(faults.loss)) continue;
    auto heard = sent;
    if (network_.happens(faults.corruption) && port == lan::Port::transfer) {
      heard = std::make_shared<Bytes>(*sent);
      (*heard)[network_.random_() % heard->size()] ^= 0x20;
    }
    for (int copies = network_.happens(faults.duplication) ? 2 : 1; copies > 0; --copies) {
      const Duration delay = latency + faults.jitter * (network_.random_() % 100) / 100;
      receiver.post([=, this, &receiver](
                        Time now) { receiver.machine_->on_datagram(port, address_, *heard, now); },
                    delay);
    }
  }
}

void VirtualLan::Station::defer(lan::Lane /*lane*/, std::function<lan::Continuation()> work) {
  post(
      [work = std::move(work)](Time now) {
        if (const lan::Continuation continuation = work()) continuation(now);
      },
      work_time);
}

void VirtualLan::Station::post(lan::Continuation task, Duration delay) {
  network_.agenda_.emplace(network_.now_ + delay, [this, task = std::move(task)] {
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
  const Address address{0x0A000001 + static_cast<std::uint32_t>(stations_.size())};
  return stations_.emplace_back(*this, Endpoint{address, 40'000});
}

lan::NodeSettings VirtualLan::settings(NetworkOptions network) {
  return {.network = network, .seed = static_cast<std::uint32_t>(random_())};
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
  while (!agenda_.empty() && agenda_.begin()->first <= end) {
    const auto next = agenda_.extract(agenda_.begin());
    now_ = next.key();
    next.mapped()();
  }
  now_ = end;
}

bool VirtualLan::happens(double probability) {
  return probability > 0 && static_cast<double>(random_()) < probability * std::mt19937::max();
}

}  // namespace repnet::test
