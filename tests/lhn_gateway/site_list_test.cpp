#include "link/site_list.hpp"

#include "support/expect.hpp"

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

class SiteRows : public testing::Test {
 protected:
  struct Caller {
    std::string_view address;
    std::uint32_t id;
  };

  /// The rows after this long, in which each of these is heard every second.
  std::string after(Duration time, std::initializer_list<Caller> callers = {}) {
    for (const Time end = now + time; now < end; now += 1s) {
      for (const auto& [address, id] : callers) {
        links
            .try_emplace(test::must(LinkAddress::parse(address)), GatewayId{1}, 256'000,
                         Link::Hooks{})
            .first->second.on_packet({.header = {GatewayId{id}, ++serial}}, 20, now);
      }
      sites.update(links, now);
    }
    std::string rows;
    for (const LinkStatus& row : sites.statuses(links, now)) {
      rows += to_string(row.address) + (row.is_up ? " up " : " down ") +
              std::to_string(row.unchanged_for / 1s) + "; ";
    }
    return rows;
  }

  Time now = Time{} + 1h;
  std::uint32_t serial = 0;
  Links links;
  SiteList sites{{}};
};

TEST_F(SiteRows, OutlastALongOutageARestartAndAChangeOfAddress) {
  EXPECT_EQ(after(10s, {{"192.0.2.7:5001", 2}}), "192.0.2.7:5001 up 10; ");
  EXPECT_EQ(after(3600s), "192.0.2.7:5001 down 3601; ");
  EXPECT_TRUE(links.empty());
  EXPECT_EQ(after(10s, {{"192.0.2.7:5002", 3}}), "192.0.2.7:5002 up 10; ");
  EXPECT_EQ(after(10s, {{"192.0.2.7:5003", 4}}), "192.0.2.7:5003 up 10; ");
  EXPECT_EQ(after(10s, {{"192.0.2.8:5003", 4}}), "192.0.2.8:5003 up 10; ");
}

TEST_F(SiteRows, AreTwoForTwoSitesBehindOneAddress) {
  after(10s, {{"192.0.2.7:5001", 2}, {"192.0.2.7:5002", 3}});
  EXPECT_EQ(after(10s, {{"192.0.2.7:5002", 3}}), "192.0.2.7:5001 down 11; 192.0.2.7:5002 up 20; ");
  after(100s);
  EXPECT_EQ(after(10s, {{"192.0.2.7:5003", 4}}), "192.0.2.7:5002 down 111; 192.0.2.7:5003 up 10; ");
}

TEST_F(SiteRows, OfRefusedCallersAreFewAndGoWhenTheyGiveUp) {
  for (std::uint32_t host = 1; host < 1000; ++host) {
    const Endpoint caller{Address{host}, 5001};
    sites.on_refused_caller(caller, now);
    sites.on_fault(caller, "it has another key", now);
  }
  EXPECT_EQ(sites.statuses(links, now).size(), 8);
  EXPECT_EQ(after(70s), "");
}

}  // namespace
}  // namespace repnet::gateway
