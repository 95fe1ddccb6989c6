// A running client is given other trusted keys.

#include "repnet/signing.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class NewTrust : public testing::Test {
 protected:
  NewTrust() {
    tank.root = must(acme.sign(tank.root));
    must(acme.write(folder / "acme.key", folder / "acme.pub"));
    must(must(SigningKey::generate()).write(folder / "bolt.key", folder / "bolt.pub"));
  }

  void trust(VirtualClient& client, std::string_view file) {
    client.call(
        [keys = must(Trust::read(std::array{folder / file}))](client::ClientNode& node, Time now) {
          node.model_manager().set_trust(keys, now);
        });
    lan.run_for(10s);
  }

  TempFolder folder;
  SigningKey acme = must(SigningKey::generate());
  Representation tank = ballasted_tank({});
  VirtualLan lan;
};

TEST_F(NewTrust, ARefusedModelIsDrawnOnceItsKeyIsAddedAndGoesWhenThatIsWithdrawn) {
  VirtualHost host{lan};
  VirtualClient client{lan, {.fetch_everything = true, .trust = {folder / "bolt.pub"}}};
  const dis::EntityId id = host.show(tank).id;
  lan.run_for(30s);
  ASSERT_EQ(client.level_of(id), std::nullopt);

  trust(client, "acme.pub");
  EXPECT_EQ(client.level_of(id), 0);

  trust(client, "bolt.pub");
  EXPECT_EQ(client.level_of(id), std::nullopt);
  EXPECT_TRUE(contains(client.seen<Warning>().back().error.message(), "no longer drawn"));

  trust(client, "acme.pub");
  EXPECT_EQ(client.level_of(id), 0);
}

TEST_F(NewTrust, AModelThatIsStillTrustedIsNotFetchedAgain) {
  VirtualHost host{lan};
  VirtualClient client{lan};
  const dis::EntityId id = host.show(tank).id;
  lan.run_for(10s);
  const std::uint64_t received = client.traffic().blob_bytes_received;

  trust(client, "acme.pub");

  EXPECT_EQ(client.level_of(id), 0);
  EXPECT_EQ(client.traffic().blob_bytes_received, received);
  EXPECT_TRUE(client.seen<Warning>().empty());
}

}  // namespace
}  // namespace repnet::test
