// What a client fetches and shows for switches, liveries, stores, guises and people.

#include "repnet/appearance_fields.hpp"
#include "support/expect.hpp"
#include "support/toy_features.hpp"
#include "support/toy_tank.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

class Appearing : public testing::Test {
 protected:
  Appearing() { client.look_from({{.position = {10, 0, 0}}}); }

  /// Publishes a model with an entity that is too far away to need it.
  void offer(const Representation& model, std::uint16_t number) {
    host.show(model, number).motion.pose.position.x = 1e7;
  }

  const Entity& settled(const EntityReport& report, Duration time = 3s) {
    lan.run_for(time);
    return *client.find(report.id);
  }

  VirtualLan lan;
  VirtualHost host{lan};
  VirtualClient client{lan, {.senses = {.effects = false}}};
};

TEST_F(Appearing, ASwitchOrALiveryIsFetchedOnlyWhenAnEntityUsesIt) {
  EntityReport& report = host.show(toy_carrier());
  EXPECT_EQ(settled(report).drawable->model.mesh->triangle_count(), 36);
  EXPECT_EQ(host.traffic().blobs_sent, 3) << "the mesh, its image and the ramp's clip";

  report.appearance = 1U << 24;
  EXPECT_EQ(settled(report).drawable->model.mesh->triangle_count(), 48);
  EXPECT_EQ(host.traffic().blobs_sent, 4) << "and the tent";

  report.appearance |= 1U | 1U << 17;
  EXPECT_GT(settled(report).drawable->model.textures.at(0)->rgba[0], 200);
  EXPECT_EQ(host.traffic().blobs_sent, 6) << "and the winter's image and materials";
}

TEST_F(Appearing, APosturesClipIsFetchedWhenItIsNeededAndTheDeadLieDownOnceTheyHaveFallen) {
  EntityReport& report = host.show(toy_person());
  EXPECT_EQ(settled(report).assets->animations.size(), 1);

  report.motion.velocity = {1, 0, 0};
  EXPECT_EQ(settled(report).shown_appearance(), 2U << 16)
      << "no posture is given, so the speed says";
  EXPECT_EQ(settled(report).assets->animations.size(), 2);

  report.appearance = appearance::destroyed;
  ASSERT_TRUE(lan.run_until([&] { return client.find(report.id)->appearance != 0; }));
  EXPECT_EQ(settled(report, 500ms).drawable->state, 0);
  EXPECT_EQ(settled(report).drawable->state, 1);
}

TEST_F(Appearing, AStoreHangsByItsAnchorMovesWithItsRailAndGoesWhenFired) {
  constexpr EntityType missile{2, 1, 0, 1};
  offer(toy_carrier(missile), 2);
  EntityReport& report = host.show(toy_carrier());
  report.attached = {{1, missile}, {2, missile}};
  report.appearance = 1U << 25;

  const Entity& carrier = settled(report);
  ASSERT_EQ(carrier.stores.size(), 2);
  EXPECT_EQ(carrier.stores[0].drawable, carrier.stores[1].drawable);
  std::vector<glm::mat4> parts;
  carrier.pose_parts_at(lan.now(), carrier.drawable->description(), parts);
  const std::optional<glm::mat4> placed =
      place_store(carrier.stores[1], carrier.drawable->description(), parts);
  ASSERT_TRUE(placed);
  EXPECT_LT(glm::distance(*placed * glm::vec4{0, 2, 0, 1}, {2, 3, -1, 1}), 0.001);
  EXPECT_NEAR((*placed * glm::vec4{0, 1, 0, 0}).y, -1, 0.001) << "this rail holds it upside down";

  report.attached[0].detached = true;
  ASSERT_EQ(settled(report).stores.size(), 1);
  EXPECT_EQ(settled(report).stores[0].station, 2);
}

TEST_F(Appearing, StoresThatCarryEachOtherGoOnlyOneDeep) {
  const Representation first = toy_carrier({1, 1, 0, 2});
  const Representation second = toy_carrier({1, 1, 0, 3});
  EntityReport& one = host.show(first, 1);
  EntityReport& other = host.show(second, 2);
  one.attached = {{1, other.type}, {2, one.type}};
  other.attached = {{1, one.type}};

  EXPECT_EQ(settled(one).stores.at(0).drawable->root.checksum(), second.checksum());
  EXPECT_EQ(settled(one).stores.at(1).drawable, settled(one).drawable);
  EXPECT_EQ(settled(other).stores.at(0).drawable->root.checksum(), first.checksum());
  EXPECT_EQ(client.seen<EntityAnnounced>().size(), 2);
  EXPECT_TRUE(client.seen<Warning>().empty());
}

TEST_F(Appearing, APduOf255StoresOfAsManyTypesStartsOnlySixteenSearches) {
  const Representation carrier = toy_carrier({1, 1, 0, 2}, 255);
  offer(carrier, 2);
  std::vector<dis::AttachedPart> records;
  for (std::uint32_t i = 1; i <= 255; ++i)
    records.push_back({i, {2, 1, static_cast<std::uint16_t>(i), static_cast<std::uint8_t>(i)}});
  const Bytes parameters = dis::encode_attached(records, 7);
  const dis::EntityState state{
      .id = {9, 9, 9}, .type = {1, 1, 0, 2}, .parameters = dis::Parameters{parameters}};
  VirtualLan::Station& stranger = lan.add_station();
  const Bytes pdu = dis::encode({{7, 1}, state});

  // What is asked for by type, whose bytes start a request's datum.
  std::set<std::string> sought;
  lan.tamper = [&](lan::Port port, Bytes& datagram) {
    constexpr std::uint8_t action_request = 16;
    if (port == lan::Port::dis && datagram[2] == action_request && datagram.at(48) == 2)
      sought.emplace(as_text(datagram).substr(48, 8));
  };
  for (int i = 0; i < 4; ++i) {
    stranger.send(lan::Port::dis, pdu);
    lan.run_for(4s);
  }

  EXPECT_EQ(client.find(state.id)->stores.size(), 255);
  EXPECT_EQ(sought.size(), 16);
}

TEST_F(Appearing, AStoreOnAStationThatTheModelLacksIsReportedOnce) {
  EntityReport& report = host.show(toy_carrier());
  report.attached = {{77, {2, 1}}};
  EXPECT_TRUE(settled(report).stores.empty());
  ASSERT_EQ(client.seen<Warning>().size(), 1);
  EXPECT_TRUE(contains(client.seen<Warning>()[0].error.cause, "station 77"));
}

TEST_F(Appearing, OnlyAClientOfAnotherForceIsShownTheGuise) {
  const Representation truth = toy_tank();
  const Representation guise = toy_carrier({1, 1, 0, 7});
  offer(guise, 2);
  EntityReport& report = host.show(truth);
  report.alternative_type = guise.description().entity_types[0];
  ClientOptions options{.fetch_everything = true};
  options.force = 1;
  VirtualClient friendly{lan, options};
  options.force = 2;
  VirtualClient opposing{lan, options};

  EXPECT_EQ(settled(report).drawable->root.checksum(), truth.checksum());
  EXPECT_EQ(friendly.find(report.id)->drawable->root.checksum(), truth.checksum());
  EXPECT_EQ(opposing.find(report.id)->drawable->root.checksum(), guise.checksum());
}

TEST_F(Appearing, WithNoGuiseTheAlternativeTypeIsTheRealOne) {
  Bytes sent;
  lan.tamper = [&](lan::Port port, Bytes& datagram) {
    if (port == lan::Port::dis && datagram[2] == 1) sent = datagram;
  };
  settled(host.show(toy_tank()));
  EXPECT_EQ(sent.at(20), 1);
  EXPECT_EQ(as_text(sent).substr(28, 8), as_text(sent).substr(20, 8));
}

TEST_F(Appearing, GearIsDownByItsRecordOrItsBitOrElseWhileTheAircraftIsSlow) {
  EntityReport& report = host.announce({.id = {1, 1, 1}, .type = {1, 2}});
  const auto is_down = [&] {
    return (settled(report).shown_appearance() & appearance::gear_down) != 0;
  };
  EXPECT_TRUE(is_down());
  report.motion.velocity.x = 100;
  EXPECT_FALSE(is_down());
  report.appearance = appearance::gear_down;
  EXPECT_TRUE(is_down());
  report.appearance = 0;
  report.motion.velocity.x = 0;
  EXPECT_FALSE(is_down()) << "this host is known to send the bit";
  report.parts = {{part_class::landing_gear, Metric::position, 1}};
  EXPECT_TRUE(is_down());
}

TEST_F(Appearing, ABeaconFlashesAndAWreckHasNoLights) {
  EntityReport& report = host.show(toy_carrier());
  const auto lit_of_a_hundred_moments = [&] {
    const Entity& entity = settled(report);
    std::size_t count = 0;
    std::vector<LitLight> lit;
    for (int i = 0; i < 100; ++i) {
      entity.lights_at(lan.now() + i * 20ms, entity.drawable->description(), {}, lit);
      count += lit.size();
    }
    return count;
  };
  EXPECT_EQ(lit_of_a_hundred_moments(), 0);
  report.appearance = 1U << 12 | 1U << 28;
  EXPECT_EQ(lit_of_a_hundred_moments(), 125);
  report.appearance |= appearance::destroyed;
  EXPECT_EQ(lit_of_a_hundred_moments(), 0);
}

}  // namespace
}  // namespace repnet::test
