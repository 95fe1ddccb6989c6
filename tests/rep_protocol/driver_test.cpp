#include <future>

#include "repnet/lan/driver.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class FaultListener final : public lan::Machine {
 public:
  std::promise<Error> fault;

 private:
  void on_datagram(lan::Port /*port*/, const Endpoint& /*source*/, ByteView /*datagram*/,
                   Time /*now*/) override {}
  void on_send_failures(std::size_t /*count*/) override {}
  void on_fault(const Error& error, Time /*now*/) override { fault.set_value(error); }
  Time advance(Time /*now*/) override { return never; }
};

TEST(Driver, AnExceptionOnAnyOfItsThreadsIsAFaultAndItGoesOn) {
  for (const bool is_on_a_worker : {false, true}) {
    FaultListener machine;
    std::future<Error> fault = machine.fault.get_future();
    const auto driver = must(lan::Driver::open(must(NetworkOptions::private_loopback())));
    driver->start(machine);

    driver->post([&](Time) {
      if (!is_on_a_worker) throw std::bad_alloc{};
      driver->defer(lan::WorkQueue::bulk, []() -> lan::Continuation { throw std::bad_alloc{}; });
    });

    ASSERT_EQ(fault.wait_for(60s), std::future_status::ready);
    EXPECT_TRUE(contains(fault.get().cause, "not enough memory"));
    EXPECT_EQ(driver->call([](Time) { return 7; }), 7);
  }
}

}  // namespace
}  // namespace repnet::test
