#include "repnet/dis/tag_lease.hpp"

#include <rapidcheck.h>

#include "repnet/dis/tag_finder.hpp"
#include "support/expect.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

TEST(DataTag, ItsLifetimeIsAChannelThatReleaseOnePassesOver) {
  const dis::DataTag sent{{Checksum{0x0102030405060708}, {{7, 85.5F}}}, 12s};

  EXPECT_EQ(to_hex(sent.encode()), "0102030405060708ffffffff414000000000000742ab0000");
  EXPECT_EQ(dis::DataTag::decode(sent.encode()), sent);
  EXPECT_EQ(dis::decode_tag_datum(sent.encode()), sent.tag);
  EXPECT_EQ(dis::DataTag::decode(dis::encode_tag_datum(sent.tag)), dis::DataTag{sent.tag});
}

TEST(DataTag, AnyBitsGiveALifetimeWithinBoundsOrNone) {
  const auto is_bounded = [](std::uint32_t bits) {
    const dis::Tag tag{Checksum{1}, {{0xFFFFFFFF, std::bit_cast<float>(bits)}}};
    const auto lifetime = dis::DataTag::decode(dis::encode_tag_datum(tag))->lifetime;
    return !lifetime || (*lifetime >= 0s && *lifetime <= dis::DataTag::max_lifetime);
  };
  for (const std::uint32_t special : {0x7F800000U, 0xFF800000U, 0x7FC00000U, 0xBF800000U})
    EXPECT_TRUE(is_bounded(special)) << special;
  EXPECT_TRUE(rc::check([&](std::uint32_t bits) { RC_ASSERT(is_bounded(bits * 0x9E3779B9)); }));
}

/// A client, and one entity whose PDUs the test sends by hand.
class TagLeases : public testing::Test {
 protected:
  void send(const dis::Body& body) {
    sender.send(lan::Port::dis, dis::encode({{7, 1, dis::relative_timestamp(lan.now())}, body}));
    lan.run_for(10ms);
  }
  void send_state() { send(dis::EntityState{.id = id}); }
  void send_tag(std::optional<Duration> lifetime, Checksum checksum = model) {
    Bytes storage;
    const dis::DataTag tag{{checksum, {{7, 300}}}, lifetime};
    send(dis::Data{{id}, dis::Datums::single(dis::Numbering{}.tag_datum, tag.encode(), storage)});
  }
  bool is_tagged_after(Duration wait) {
    lan.run_for(wait);
    return client.find(id)->checksum == model;
  }

  static constexpr dis::EntityId id{1, 2, 3};
  static constexpr Checksum model{42};
  VirtualLan lan;
  VirtualLan::Station& sender = lan.add_station();
  VirtualClient client{lan};
};

TEST_F(TagLeases, ATagLapsesAtTheEndOfItsLifetimeEvenWhileItsEntityIsSilent) {
  send_tag(3s);
  send_state();

  EXPECT_TRUE(is_tagged_after(2900ms));
  EXPECT_FALSE(is_tagged_after(300ms));
  EXPECT_TRUE(client.find(id)->channels.empty());
  EXPECT_FALSE(client.seen<EntityAnnounced>().back().checksum);
}

TEST_F(TagLeases, AWithdrawalEndsOnlyTheTagThatItNames) {
  send_state();
  send_tag(60s);

  send_tag(0s, Checksum{43});
  EXPECT_TRUE(is_tagged_after(1s));
  send_tag(0s);
  EXPECT_FALSE(is_tagged_after(0s));
}

TEST_F(TagLeases, ATagThatIsWithdrawnBeforeItsEntityIsHeardIsNotUsed) {
  send_tag(60s);
  send_tag(0s);
  send_state();
  EXPECT_FALSE(is_tagged_after(0s));
}

TEST_F(TagLeases, AnOldHostWithASlowHeartbeatKeepsItsModelThroughFourLostTags) {
  send_tag(std::nullopt);
  for (int update = 0; update < 5; ++update) {
    send_state();
    EXPECT_TRUE(is_tagged_after(60s));
  }
  send_state();
  EXPECT_FALSE(is_tagged_after(200ms));
}

TEST_F(TagLeases, AnOldHostWithManyUpdatesKeepsItsModelForTwelveSeconds) {
  send_tag(std::nullopt);
  for (int update = 0; update < 50; ++update) send_state();

  EXPECT_TRUE(is_tagged_after(11s));
  EXPECT_FALSE(is_tagged_after(1s));
}

TEST(TagFinder, AWithdrawalAnnouncesNothing) {
  Bytes storage;
  const dis::DataTag withdrawal{{Checksum{42}}, 0s};
  const dis::Data data{{}, dis::Datums::single(0x52500002, withdrawal.encode(), storage)};
  EXPECT_FALSE(dis::TagFinder{{}}.find({{}, data}));
}

}  // namespace
}  // namespace repnet::test
