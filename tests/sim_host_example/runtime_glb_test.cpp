#include <future>

#include "repnet/client.hpp"
#include "repnet/plain_glb.hpp"
#include "repnet/publisher.hpp"
#include "support/expect.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

TEST(RuntimeGlb, IsMadeOnAnyThreadFromWhatIsOnShowEvenIfThatIsBlockCompressed) {
  const NetworkOptions network = must(NetworkOptions::private_loopback());
  const Representation tank = toy_tank();
  Publisher publisher = must(Publisher::open({.network = network}));
  Client client =
      must(Client::open({.network = network, .texture_form = {.block_compression = true}}));
  const EntityReport report{.id = publisher.id(1), .checksum = publisher.publish(tank)};

  std::shared_ptr<const Drawable> finest;
  for (const Time end = Clock::now() + std::chrono::seconds{30}; !finest && Clock::now() < end;) {
    ASSERT_TRUE(publisher.update(report));
    client.wait(std::chrono::milliseconds{50});
    for (const Event& event : client.poll()) {
      const auto* changed = event.as<DrawableChanged>();
      if (changed != nullptr && changed->drawable->level == 0) finest = changed->drawable;
    }
  }
  ASSERT_TRUE(finest);

  auto glb = std::async(std::launch::async, [&] { return client.glb(*finest); });
  client.poll();
  EXPECT_EQ(must(glb.get()), must(to_webp_glb(tank, {tank.description(), Depiction{}, 0})));
}

}  // namespace
}  // namespace repnet::test
