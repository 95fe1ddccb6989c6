#include "support/expect.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class Freeze : public testing::Test {
 protected:
  /// Returns the responses of the acknowledgements.
  std::vector<std::uint16_t> order(const dis::Body& body) {
    std::vector<std::uint16_t> responses;
    lan.tamper = [&](lan::Port port, const Bytes& datagram) {
      const auto pdu = port == lan::Port::dis ? dis::PduReader{datagram}.next() : std::nullopt;
      if (const auto* reply = pdu ? std::get_if<dis::Acknowledge>(&pdu->body) : nullptr)
        responses.push_back(reply->response);
    };
    manager.send(lan::Port::dis, dis::encode({{}, body}));
    lan.run_for(10ms);
    lan.tamper = {};
    return responses;
  }

  std::vector<bool> frozen() {
    return {host.orders().is_frozen({1, 1, 1}), host.orders().is_frozen({1, 1, 2})};
  }

  VirtualLan lan;
  VirtualHost host{lan};
  VirtualLan::Station& manager = lan.add_station();
};

TEST_F(Freeze, AnOrderToOneEntityLeavesTheOthersAndAnOrderToAllOverridesIt) {
  ASSERT_EQ(frozen(), (std::vector{false, false}));

  EXPECT_EQ(order(dis::StopFreeze{{.receiver = {1, 1, 2}}}), std::vector{dis::Acknowledge::able});
  EXPECT_EQ(frozen(), (std::vector{false, true}));
  EXPECT_TRUE(host.orders().poll().empty());

  order(dis::StopFreeze{{.receiver = {1, 1, 0}}});
  order(dis::StartResume{{.receiver = {1, 1, 2}}});
  EXPECT_EQ(frozen(), (std::vector{true, false}));

  order(dis::StartResume{});
  EXPECT_EQ(frozen(), (std::vector{false, false}));
  EXPECT_EQ(host.orders().poll(), (std::vector{Control::freeze, Control::resume}));
}

TEST_F(Freeze, AnOrderThatTheProgramWouldNeverSeeIsNotAcknowledgedAsDone) {
  EXPECT_EQ(order(dis::StopFreeze{{.receiver = {1, 1, 2}}}), std::vector{dis::Acknowledge::unable});
  EXPECT_TRUE(order(dis::StopFreeze{{.receiver = {1, 2, 2}}}).empty());
  EXPECT_EQ(frozen(), (std::vector{false, false}));
}

}  // namespace
}  // namespace repnet::test
