#pragma once

#include "repnet/dis/pdu.hpp"
#include "repnet/lan/driver.hpp"
#include "support/expect.hpp"

namespace repnet::test {

/// Sends as another vendor's program would, and hears nothing.
class Outsider final : private lan::Machine {
 public:
  explicit Outsider(const NetworkOptions& network) : driver_{must(lan::Driver::open(network))} {
    driver_->start(*this);
  }
  Outsider(const Outsider&) = delete;
  Outsider& operator=(const Outsider&) = delete;
  ~Outsider() override { driver_->stop(); }

  void send(const dis::Body& body) { send(lan::Port::dis, {dis::encode({{7, 1}, body})}); }

  void send(lan::Port port, const std::vector<Bytes>& datagrams) {
    driver_->call([&](Time) {
      for (const Bytes& datagram : datagrams) driver_->send(port, datagram);
    });
  }

 private:
  void on_datagram(lan::Port /*port*/, const Endpoint& /*source*/, ByteView /*datagram*/,
                   Time /*now*/) override {}
  void on_send_failures(std::size_t /*count*/) override {}
  Time advance(Time /*now*/) override { return never; }

  std::unique_ptr<lan::Driver> driver_;
};

}  // namespace repnet::test
